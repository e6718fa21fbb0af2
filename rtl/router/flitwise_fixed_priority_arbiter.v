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
    output wire [N-1:0] grant_o,   // one-hot, or zero
    output wire [N-1:0] beaten_o   // an earlier one asks
);

  wire unused = &{clk, rst, accept_i};

  flitwise_above #(.N(N)) others (.bits_i(request_i), .above_o(beaten_o));

  assign grant_o = request_i & ~beaten_o;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
