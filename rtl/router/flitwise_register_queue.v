// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps the flits behind each VC's front in flip-flops. A VC is a shift register that moves
// when a flit arrives, so no word needs a multiplexer or a pointer to be written.
// Costs VCS * (DEPTH - 1) * WIDTH flip-flops, and a multiplexer of DEPTH words for each VC.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_register_queue #(
    parameter VCS        = 2,
    parameter DEPTH      = 4,
    parameter WIDTH      = 35,
    parameter COUNT_BITS = 2
) (
    input  wire                      clk,
    input  wire                      rst,
    input  wire [           VCS-1:0] valid_i,   // one-hot: the VC of the arriving word
    input  wire [         WIDTH-1:0] word_i,
    input  wire [VCS*COUNT_BITS-1:0] behind_i,  // the words that each VC has here
    input  wire [           VCS-1:0] turn_i,    // one-hot: the VC that may be popped
    input  wire [           VCS-1:0] pop_i,
    output wire [     VCS*WIDTH-1:0] next_o     // the oldest of them, or else the arriving one
);

  wire unused = &{clk, rst, valid_i, turn_i, pop_i};

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : lane
      wire [DEPTH*WIDTH-1:0] newest_first;

      if (DEPTH == 1) begin : none
        assign newest_first = word_i;
      end else begin : some
        reg [(DEPTH-1)*WIDTH-1:0] words_q;

        always @(posedge clk) if (valid_i[v]) words_q <= newest_first[(DEPTH-1)*WIDTH-1:0];

        assign newest_first = {words_q, word_i};
      end

      flitwise_mux #(.INPUTS(DEPTH), .SELECT_BITS(COUNT_BITS), .WIDTH(WIDTH)) oldest (
          .select_i(behind_i[v*COUNT_BITS+:COUNT_BITS]),
          .words_i (newest_first),
          .word_o  (next_o[v*WIDTH+:WIDTH])
      );
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
