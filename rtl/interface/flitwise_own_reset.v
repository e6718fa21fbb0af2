// SPDX-License-Identifier: MIT OR Apache-2.0
// Follows the reset of endpoints that have their own, on the network's clock.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_own_reset (
    input  wire clk,
    input  wire rst,
    input  wire own_rst,
    output wire discard_o  // the endpoint has run, and is now in reset: nothing may wait for it
);

  reg has_run_q;

  always @(posedge clk) has_run_q <= !rst && (has_run_q || !own_rst);

  assign discard_o = own_rst && has_run_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
