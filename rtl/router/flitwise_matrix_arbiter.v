// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps the requesters in a queue, and grants the foremost that asks. Costs a flip-flop for each pair.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_matrix_arbiter #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] request_i,
    input  wire [N-1:0] to_back_i,  // these go to the back, in their order, as all do at reset
    output wire [N-1:0] grant_o
);

  wire [N*N-1:0] behind;  // for each requester, the lower ones that it is ahead of
  wire [  N-1:0] yields;  // a lower requester that asks is ahead of it
  reg  [  N-1:0] passed;  // a higher one is
  integer i;

  genvar l;
  generate
    for (l = 0; l < N; l = l + 1) begin : requester
      localparam [N-1:0] LOWER = ~({N{1'b1}} << l);

      reg [N-1:0] ahead_q;

      always @(posedge clk) ahead_q <= LOWER & (rst || to_back_i[l] ? LOWER : ahead_q & ~to_back_i);

      assign yields[l]      = |(request_i & ahead_q & LOWER);
      assign behind[l*N+:N] = LOWER & ~ahead_q;
    end
  endgenerate

  always @* begin
    passed = 0;
    for (i = 0; i < N; i = i + 1) passed = passed | (behind[i*N+:N] & {N{request_i[i]}});
  end

  assign grant_o = request_i & ~yields & ~passed;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
