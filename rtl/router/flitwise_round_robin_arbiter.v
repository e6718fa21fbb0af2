// SPDX-License-Identifier: MIT OR Apache-2.0
// Grants the first request after the one whose grant was last used.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_round_robin_arbiter #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] request_i,
    input  wire         accept_i,  // the grant is used
    output wire [N-1:0] grant_o    // one-hot, or zero
);

  localparam [N-1:0] FIRST = 1;

  reg [N-1:0] pointer_q;

  flitwise_round_robin #(.N(N)) order (.request_i(request_i), .pointer_i(pointer_q), .pick_o(grant_o));

  always @(posedge clk) begin
    if (rst) pointer_q <= FIRST;
    else if (accept_i) pointer_q <= grant_o;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
