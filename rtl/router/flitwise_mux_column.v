// SPDX-License-Identifier: MIT OR Apache-2.0
// One output of the crossbar as a multiplexer and a single register: the selected flit appears a
// cycle later. It suits parts on which a flip-flop takes a LUT's place.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_mux_column #(
    parameter INPUTS = 5,
    parameter WIDTH  = 36
) (
    input  wire                    clk,
    input  wire                    enable_i,
    input  wire [      INPUTS-1:0] select_i,  // one-hot, or zero when nothing is sent
    input  wire [INPUTS*WIDTH-1:0] flits_i,
    output wire [       WIDTH-1:0] flit_o
);

  localparam BITS = INPUTS > 1 ? $clog2(INPUTS) : 1;

  wire [ BITS-1:0] number;
  wire [WIDTH-1:0] flit;
  reg  [WIDTH-1:0] flit_q;

  flitwise_encoder #(.N(INPUTS), .BITS(BITS)) encoder (.one_hot_i(select_i), .number_o(number));

  flitwise_mux #(.INPUTS(INPUTS), .SELECT_BITS(BITS), .WIDTH(WIDTH)) mux (
      .select_i(number),
      .words_i (flits_i),
      .word_o  (flit)
  );

  always @(posedge clk) if (enable_i) flit_q <= flit;

  assign flit_o = flit_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
