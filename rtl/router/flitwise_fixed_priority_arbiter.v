// SPDX-License-Identifier: MIT OR Apache-2.0
// Grants the first requester. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_fixed_priority_arbiter #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] request_i,
    input  wire         accept_i,  // the grant is used
    output wire [N-1:0] grant_o    // one-hot, or zero
);

  wire unused = &{clk, rst, accept_i};

  flitwise_lowest #(.N(N)) order (.bits_i(request_i), .lowest_o(grant_o));

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
