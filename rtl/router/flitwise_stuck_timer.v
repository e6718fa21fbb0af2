// SPDX-License-Identifier: MIT OR Apache-2.0
// Says that an output has been blocked for more cycles in a row than a threshold.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_stuck_timer #(
    parameter BITS = 6  // enough for one more than the highest threshold
) (
    input  wire            clk,
    input  wire            rst,
    input  wire            blocked_i,
    input  wire [BITS-1:0] threshold_i,
    output wire            stuck_o       // straight from a flip-flop
);

  reg [BITS-1:0] cycles_q;
  reg            stuck_q;

  always @(posedge clk) begin
    if (rst || !blocked_i) {stuck_q, cycles_q} <= 0;
    else {stuck_q, cycles_q} <= {cycles_q >= threshold_i, &cycles_q ? cycles_q : cycles_q + 1'b1};
  end

  assign stuck_o = stuck_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
