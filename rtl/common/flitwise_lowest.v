// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps the lowest bit that is set. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_lowest #(
    parameter N = 4
) (
    input  wire [N-1:0] bits_i,
    output wire [N-1:0] lowest_o
);

  wire [N-1:0] beaten;

  flitwise_above #(.N(N)) others (.bits_i(bits_i), .above_o(beaten));

  assign lowest_o = bits_i & ~beaten;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
