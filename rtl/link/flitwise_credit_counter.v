// SPDX-License-Identifier: MIT OR Apache-2.0
// Knows whether one VC's buffer at the far end of a link has a free slot. It follows that
// buffer's two pointers, which takes fewer LUTs than counting up and down.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_credit_counter #(
    parameter DEPTH = 4
) (
    input  wire clk,
    input  wire rst,
    input  wire spend_i,   // late in the cycle
    input  wire refund_i,  // a credit returns
    output wire credit_o   // straight from a flip-flop
);

  localparam BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;

  wire [BITS-1:0] first_free, last_free, unused_next_first, unused_next_last;
  wire            has_second;
  reg             credit_q;

  flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(BITS), .BEHIND(0)) spent (
      .clk   (clk),
      .rst   (rst),
      .step_i(spend_i),
      .slot_o(first_free),
      .next_o(unused_next_first)
  );

  flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(BITS), .BEHIND(1)) refunded (
      .clk   (clk),
      .rst   (rst),
      .step_i(refund_i),
      .slot_o(last_free),
      .next_o(unused_next_last)
  );

  flitwise_differs #(.BITS(BITS)) ends (.a_i(first_free), .b_i(last_free), .differs_o(has_second));

  always @(posedge clk) begin
    if (rst) credit_q <= 1'b1;
    else credit_q <= refund_i || (spend_i ? has_second : credit_q);
  end

  assign credit_o = credit_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
