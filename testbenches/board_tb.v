// SPDX-License-Identifier: MIT OR Apache-2.0
// Watches a board from outside, as a person with a serial terminal would. It prints each line that
// comes off the UART pin at 115,200 baud, and the first two LED pins before and during that line.
// `BOARD is the top module, with its ports: for example noc_board dut (.clk(clk), ...)
`timescale 1ns / 1ps
module board_tb;

  parameter real MHZ = 12.0;
  parameter LINES = 2;
  parameter PATIENCE_MS = 20;

  localparam real BIT_NS = 1e9 / 115200;

  reg clk = 1'b0;
  wire [7:0] led;
  wire uart_tx;

  `BOARD;

  always #(500.0 / MHZ) clk = !clk;

  reg [7:0] character;
  integer lines = 0, place;

  initial begin
    #2000 $display("leds %b", led[1:0]);
    while (lines < LINES) begin
      @(negedge uart_tx) #(BIT_NS / 2);
      for (place = 0; place < 8; place = place + 1) #(BIT_NS) character[place] = uart_tx;
      #(BIT_NS) $write("%c", uart_tx === 1'b1 ? character : "?");
      if (character == "\n") lines = lines + 1;
    end
    $display("leds %b", led[1:0]);
    $finish;
  end

  initial begin
    repeat (PATIENCE_MS) #1e6;
    $display("silence");
    $finish;
  end

endmodule
