// SPDX-License-Identifier: MIT OR Apache-2.0
// Sends each byte that is written, as a classic Wishbone target. A write waits while the last
// byte is still going out, so a program need not poll.
module uart #(
    parameter CYCLES_PER_BIT = 217
) (
    input  wire       clk,
    input  wire       rst,
    input  wire       stb_i,
    input  wire       we_i,
    input  wire [7:0] byte_i,
    output wire       ack_o,
    output wire       tx_o
);

  reg [ 8:0] bits_q;
  reg [ 3:0] left_q;
  reg [15:0] wait_q;

  assign ack_o = stb_i && left_q == 0;
  assign tx_o  = bits_q[0];

  always @(posedge clk) begin
    wait_q <= wait_q == 0 || left_q == 0 ? CYCLES_PER_BIT - 1 : wait_q - 1;
    if (rst) {bits_q, left_q} <= {9'h1ff, 4'd0};
    else if (ack_o && we_i) {bits_q, left_q} <= {byte_i, 1'b0, 4'd10};
    else if (left_q != 0 && wait_q == 0) {bits_q, left_q} <= {1'b1, bits_q[8:1], left_q - 4'd1};
  end

endmodule
