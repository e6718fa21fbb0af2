// SPDX-License-Identifier: MIT OR Apache-2.0
// Gives each lane a slot of one cycle in turn. A slot lasts while its lane waits for a VC, or one
// that came free in step with the slots would always go to the same lane.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_time_slot_order #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] wants_i,
    input  wire         taken_i,  // the lane that is picked gets a VC
    output wire [N-1:0] pick_o    // one-hot, or zero
);

  localparam [N-1:0] FIRST_LANE = 1;

  reg [N-1:0] slot_q;

  assign pick_o = wants_i & slot_q;

  always @(posedge clk) begin
    if (rst) slot_q <= FIRST_LANE;
    else if (taken_i || !(|pick_o)) slot_q <= (slot_q << 1) | (slot_q >> (N - 1));
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
