// SPDX-License-Identifier: MIT OR Apache-2.0
// Grants the requester that has waited longest: one that does not wait stays at the back.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_first_come_arbiter #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] request_i,
    input  wire         accept_i,  // the grant is used
    output wire [N-1:0] grant_o    // one-hot, or zero
);

  flitwise_matrix_arbiter #(.N(N)) queue (
      .clk      (clk),
      .rst      (rst),
      .request_i(request_i),
      .to_back_i(~request_i | (grant_o & {N{accept_i}})),
      .grant_o  (grant_o)
  );

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
