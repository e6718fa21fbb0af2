// SPDX-License-Identifier: MIT OR Apache-2.0
// One output of the crossbar, behind the registers of its inputs: those show in each cycle the flit that
// was their front in the cycle before. Only the select has a register here, so no wide register has a reset
// or an enable that would keep others out of its tile.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_late_column #(
    parameter INPUTS = 4,
    parameter WIDTH  = 36
) (
    input  wire                    clk,
    input  wire [      INPUTS-1:0] select_i,  // one-hot, or zero when nothing is sent
    input  wire [INPUTS*WIDTH-1:0] flits_i,   // a cycle after that
    output wire [       WIDTH-1:0] flit_o
);

  localparam BITS = INPUTS > 1 ? $clog2(INPUTS) : 1;

  wire [BITS-1:0] number;
  reg  [BITS-1:0] number_q;

  flitwise_encoder #(.N(INPUTS), .BITS(BITS)) encoder (.one_hot_i(select_i), .number_o(number));

  always @(posedge clk) number_q <= number;

  flitwise_mux #(.INPUTS(INPUTS), .SELECT_BITS(BITS), .WIDTH(WIDTH)) mux (
      .select_i(number_q),
      .words_i (flits_i),
      .word_o  (flit_o)
  );

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
