// SPDX-License-Identifier: MIT OR Apache-2.0
// Knows whether one VC's buffer at the far end of a link has NEED free slots or more.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_room_counter #(
    parameter DEPTH = 7,
    parameter NEED  = 4
) (
    input  wire clk,
    input  wire rst,
    input  wire spend_i,  // late in the cycle
    input  wire return_i,
    output wire room_o,   // straight from a flip-flop
    output wire gain_o    // this credit makes the room, if nothing is spent
);

  localparam BITS = $clog2(DEPTH + 1);
  localparam integer ALL = DEPTH, ENOUGH = NEED, ONE_SHORT = NEED - 1;

  reg  [BITS-1:0] free_q;
  reg             room_q;
  wire [BITS-1:0] stepped = return_i ? free_q + 1'b1 : free_q - 1'b1;

  assign gain_o = return_i && free_q == ONE_SHORT[BITS-1:0];
  assign room_o = room_q;

  always @(posedge clk) begin
    if (rst) {room_q, free_q} <= {1'b1, ALL[BITS-1:0]};
    else if (spend_i != return_i) begin
      free_q <= stepped;
      room_q <= gain_o || (room_q && (return_i || free_q != ENOUGH[BITS-1:0]));
    end
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
