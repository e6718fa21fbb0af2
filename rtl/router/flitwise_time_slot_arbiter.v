// SPDX-License-Identifier: MIT OR Apache-2.0
// Gives each requester a slot of one cycle in turn. A slot lasts while its requester waits for a VC,
// or one that came free in step with the slots would always go to the same requester.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_time_slot_arbiter #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] request_i,
    input  wire         accept_i,  // the grant is used
    output wire [N-1:0] grant_o    // one-hot, or zero
);

  localparam [N-1:0] FIRST = 1;

  reg [N-1:0] slot_q;

  assign grant_o = request_i & slot_q;

  always @(posedge clk) begin
    if (rst) slot_q <= FIRST;
    else if (accept_i || !(|grant_o)) slot_q <= (slot_q << 1) | (slot_q >> (N - 1));
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
