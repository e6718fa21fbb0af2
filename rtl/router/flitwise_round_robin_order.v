// SPDX-License-Identifier: MIT OR Apache-2.0
// Picks the first lane after the one that last got a VC.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_round_robin_order #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] wants_i,
    input  wire         taken_i,  // the lane that is picked gets a VC
    output wire [N-1:0] pick_o    // one-hot, or zero
);

  localparam [N-1:0] FIRST_LANE = 1;

  reg [N-1:0] pointer_q;

  flitwise_round_robin #(.N(N)) order (.request_i(wants_i), .pointer_i(pointer_q), .pick_o(pick_o));

  always @(posedge clk) begin
    if (rst) pointer_q <= FIRST_LANE;
    else if (taken_i) pointer_q <= pick_o;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
