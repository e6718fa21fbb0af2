// SPDX-License-Identifier: MIT OR Apache-2.0
// Picks the lane whose last VC is longest ago.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_least_recent_order #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] wants_i,
    input  wire         taken_i,  // the lane that is picked gets a VC
    output wire [N-1:0] pick_o    // one-hot, or zero
);

  flitwise_ranking #(.N(N)) ranking (
      .clk      (clk),
      .rst      (rst),
      .wants_i  (wants_i),
      .to_back_i(pick_o & {N{taken_i}}),
      .pick_o   (pick_o)
  );

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
