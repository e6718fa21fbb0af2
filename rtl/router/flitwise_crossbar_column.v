// SPDX-License-Identifier: MIT OR Apache-2.0
// One output of the crossbar, with its register: the selected flit appears a cycle later.
//
// The register may be split into legs, which are zero unless selected and are joined by an OR.
// A leg with one input is cleared by a synchronous reset and needs no LUT, so more legs trade
// LUTs before the register for flip-flops and an OR behind it.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_crossbar_column #(
    parameter INPUTS = 5,
    parameter LEGS   = 3,  // from 1 to INPUTS; leg l serves the inputs l, l + LEGS, ...
    parameter WIDTH  = 36
) (
    input  wire                    clk,
    input  wire                    enable_i,
    input  wire [      INPUTS-1:0] select_i,  // one-hot, or zero when nothing is sent
    input  wire [INPUTS*WIDTH-1:0] flits_i,
    output wire [       WIDTH-1:0] flit_o
);

  genvar l, i;
  generate
    for (l = 0; l < LEGS; l = l + 1) begin : leg
      localparam SERVED = (INPUTS - l + LEGS - 1) / LEGS;

      reg  [WIDTH-1:0] flit_q;
      wire [WIDTH-1:0] joined;

      if (LEGS == 1 && INPUTS <= 2) begin : plain
        wire unused = select_i[0];

        always @(posedge clk) begin
          if (enable_i && select_i[INPUTS-1]) flit_q <= flits_i[(INPUTS-1)*WIDTH+:WIDTH];
          else if (enable_i) flit_q <= flits_i[0+:WIDTH];
        end
      end else if (SERVED == 1) begin : cleared
        always @(posedge clk) begin
          if (enable_i && !select_i[l]) flit_q <= 0;
          else if (enable_i) flit_q <= flits_i[l*WIDTH+:WIDTH];
        end
      end else begin : gated
        for (i = 0; i < SERVED; i = i + 1) begin : from
          wire [WIDTH-1:0] flit = select_i[l+i*LEGS] ? flits_i[(l+i*LEGS)*WIDTH+:WIDTH] : 0;
          wire [WIDTH-1:0] so_far;

          if (i == 0) begin : first
            assign so_far = flit;
          end else begin : later
            assign so_far = flit | from[i-1].so_far;
          end
        end

        always @(posedge clk) if (enable_i) flit_q <= from[SERVED-1].so_far;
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
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
