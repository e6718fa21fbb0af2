// SPDX-License-Identifier: MIT OR Apache-2.0
// Picks the first lane. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_fixed_priority_order #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] wants_i,
    input  wire         taken_i,  // the lane that is picked gets a VC
    output wire [N-1:0] pick_o    // one-hot, or zero
);

  wire unused = &{clk, rst, taken_i};

  flitwise_lowest #(.N(N)) order (.bits_i(wants_i), .lowest_o(pick_o));

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
