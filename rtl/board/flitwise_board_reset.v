// SPDX-License-Identifier: MIT OR Apache-2.0
// Holds the reset after power-on, until the clock is steady, and while the button is down.
// It is the one block that needs the part to load its flip-flops with their first values.
// The wait also covers the microseconds in which an iCE40's block RAM cannot yet be read.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_board_reset (
    input  wire clk,
    input  wire hold_i,  // from outside the clock's domain
    output wire rst_o
);

  reg [ 1:0] released_q;
  reg [10:0] waited_q;
  reg        rst_q;

  initial {released_q, waited_q, rst_q} = {2'b00, 11'd0, 1'b1};

  always @(posedge clk) begin
    released_q <= {released_q[0], !hold_i};
    if (!released_q[1]) waited_q <= 11'd0;
    else if (!waited_q[10]) waited_q <= waited_q + 1'b1;
    rst_q <= !waited_q[10];
  end

  assign rst_o = rst_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
