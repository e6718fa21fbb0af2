// SPDX-License-Identifier: MIT OR Apache-2.0
// Compares two bits with two others, in one LUT. Synthesis would spread them over more, so it is kept whole.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
(* keep_hierarchy *)
module flitwise_differs_half (
    input  wire [1:0] a_i,
    input  wire [1:0] b_i,
    output wire       differs_o
);

  assign differs_o = a_i != b_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
