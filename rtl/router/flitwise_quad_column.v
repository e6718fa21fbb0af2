// SPDX-License-Identifier: MIT OR Apache-2.0
// One output of the crossbar, with a register for every four inputs: the selected flit appears a cycle
// later. A register is zero unless one of its inputs is selected, and they are joined by an OR. It suits
// a receiver, whose skid multiplexer has room in its LUT for the OR of two.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_quad_column #(
    parameter INPUTS = 5,
    parameter WIDTH  = 36
) (
    input  wire                    clk,
    input  wire                    enable_i,
    input  wire [      INPUTS-1:0] select_i,  // one-hot, or zero when nothing is sent
    input  wire [INPUTS*WIDTH-1:0] flits_i,
    output wire [       WIDTH-1:0] flit_o
);

  // Two inputs take one LUT, and a lone one none.
  localparam MOST = INPUTS == 3 ? 2 : 4;
  localparam LEGS = (INPUTS + MOST - 1) / MOST;

  genvar l;
  generate
    for (l = 0; l < LEGS; l = l + 1) begin : leg
      localparam SERVED = INPUTS - l * MOST < MOST ? INPUTS - l * MOST : MOST;

      wire [      SERVED-1:0] select = select_i[l*MOST+:SERVED];
      wire [SERVED*WIDTH-1:0] flits = flits_i[l*MOST*WIDTH+:SERVED*WIDTH];
      reg  [       WIDTH-1:0] flit_q;
      wire [       WIDTH-1:0] joined;

      if (SERVED == 1) begin : cleared
        always @(posedge clk) begin
          if (enable_i && !select[0] && INPUTS > 1) flit_q <= 0;
          else if (enable_i) flit_q <= flits;
        end
      end else if (SERVED == 2) begin : pair
        wire [WIDTH-1:0] first = flits[0+:WIDTH] & {WIDTH{select[0]}};
        wire [WIDTH-1:0] second = flits[WIDTH+:WIDTH] & {WIDTH{select[1]}};

        always @(posedge clk) if (enable_i) flit_q <= first | second;
      end else begin : quad
        wire             takes_fourth = SERVED == 4 && select[SERVED-1];
        wire [WIDTH-1:0] half;
        wire [WIDTH-1:0] upper = (half & flits[(SERVED-1)*WIDTH+:WIDTH]) | (~half & flits[2*WIDTH+:WIDTH]);

        flitwise_mux_half #(.WIDTH(WIDTH)) lower (
            .select_i({!(|select[1:0]), select[1] || takes_fourth}),
            .lower_i (flits[0+:2*WIDTH]),
            .half_o  (half)
        );

        always @(posedge clk) if (enable_i) flit_q <= select[2] || takes_fourth ? upper : half;
      end

      if (l == 0) begin : alone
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
