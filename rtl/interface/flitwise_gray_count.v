// SPDX-License-Identifier: MIT OR Apache-2.0
// Counts on one clock, and shows the count on another two edges later. It crosses in Gray code,
// in which one bit changes at a time, so what is seen is always a value that it has had.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_gray_count #(
    parameter BITS = 4  // at least 2
) (
    input  wire            clk,
    input  wire            rst,
    input  wire            step_i,
    output wire [BITS-2:0] slot_o,  // in binary, without the highest bit
    output wire [BITS-1:0] gray_o,
    input  wire            far_clk,
    input  wire            far_rst,
    output wire [BITS-1:0] far_gray_o
);

  // The highest bit is the same in both codes. It is kept only in the register that the timing
  // constraints name, since synthesis would merge a copy with it.
  reg  [BITS-2:0] slot_q;
  reg  [BITS-1:0] gray_q;
  wire [BITS-1:0] next = {gray_q[BITS-1], slot_q} + 1'b1;

  (* async_reg = "true" *)
  reg [BITS-1:0] gray_meta_q, far_gray_q;

  always @(posedge clk) begin
    if (rst) {slot_q, gray_q} <= {2 * BITS - 1{1'b0}};
    else if (step_i) {slot_q, gray_q} <= {next[BITS-2:0], next ^ (next >> 1)};
  end

  always @(posedge far_clk) begin
    if (far_rst) {far_gray_q, gray_meta_q} <= {2 * BITS{1'b0}};
    else {far_gray_q, gray_meta_q} <= {gray_meta_q, gray_q};
  end

  assign slot_o     = slot_q;
  assign gray_o     = gray_q;
  assign far_gray_o = far_gray_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
