// SPDX-License-Identifier: MIT OR Apache-2.0
// Counts on one clock, and shows the count on another two edges later. It crosses in Gray code,
// in which one bit changes at a time, so what is seen is always a value that it has had.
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

  reg  [BITS-1:0] count_q, gray_q;
  wire [BITS-1:0] next = count_q + 1'b1;

  (* async_reg = "true" *)
  reg [BITS-1:0] gray_meta_q, far_gray_q;

  always @(posedge clk) begin
    if (rst) {count_q, gray_q} <= {2 * BITS{1'b0}};
    else if (step_i) {count_q, gray_q} <= {next, next ^ (next >> 1)};
  end

  always @(posedge far_clk) begin
    if (far_rst) {far_gray_q, gray_meta_q} <= {2 * BITS{1'b0}};
    else {far_gray_q, gray_meta_q} <= {gray_meta_q, gray_q};
  end

  assign slot_o     = count_q[BITS-2:0];
  assign gray_o     = gray_q;
  assign far_gray_o = far_gray_q;

endmodule
