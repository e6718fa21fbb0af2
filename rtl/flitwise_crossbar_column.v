// SPDX-License-Identifier: MIT OR Apache-2.0
// One output of the crossbar, with its register: the selected flit appears a cycle later.
// From three inputs up, the register is split into legs that a synchronous reset clears when
// they are not selected. An OR joins the legs, so four inputs cost one 4-input LUT a bit.
module flitwise_crossbar_column #(
    parameter INPUTS = 4,
    parameter WIDTH  = 32
) (
    input  wire                    clk,
    input  wire                    enable_i,
    input  wire [      INPUTS-1:0] select_i,  // one-hot, or zero when nothing is sent
    input  wire [INPUTS*WIDTH-1:0] flits_i,
    output wire [       WIDTH-1:0] flit_o
);

  localparam LEGS = INPUTS <= 2 ? 1 : INPUTS <= 5 ? INPUTS : 4;

  genvar l, i;
  generate
    for (l = 0; l < LEGS; l = l + 1) begin : leg
      localparam SHARERS = (INPUTS - l + LEGS - 1) / LEGS;  // inputs l, l + LEGS, ...

      reg  [WIDTH-1:0] flit_q;
      wire [WIDTH-1:0] joined;

      for (i = 0; i < SHARERS; i = i + 1) begin : sharer
        localparam INPUT = l + i * LEGS;

        wire [WIDTH-1:0] flit;
        wire             selected;

        if (i == 0) begin : first
          assign flit     = flits_i[INPUT*WIDTH+:WIDTH];
          assign selected = select_i[INPUT];
        end else begin : later
          assign flit     = select_i[INPUT] ? flits_i[INPUT*WIDTH+:WIDTH] : sharer[i-1].flit;
          assign selected = select_i[INPUT] || sharer[i-1].selected;
        end
      end

      always @(posedge clk) begin
        if (enable_i && LEGS > 1 && !sharer[SHARERS-1].selected) flit_q <= 0;
        else if (enable_i) flit_q <= sharer[SHARERS-1].flit;
      end

      if (l == 0) begin : first
        assign joined = flit_q;
      end else begin : later
        assign joined = flit_q | leg[l-1].joined;
      end
    end
  endgenerate

  assign flit_o = leg[LEGS-1].joined;

endmodule
