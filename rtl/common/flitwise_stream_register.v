// SPDX-License-Identifier: MIT OR Apache-2.0
// Holds a stream's beat still until it is taken, whatever becomes of the FIFO that it came from.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_stream_register #(
    parameter WIDTH = 38
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             valid_i,
    output wire             ready_o,
    input  wire [WIDTH-1:0] beat_i,
    output wire             valid_o,
    input  wire             ready_i,
    output wire [WIDTH-1:0] beat_o
);

  reg             valid_q;
  reg [WIDTH-1:0] beat_q;

  always @(posedge clk) begin
    if (rst) valid_q <= 1'b0;
    else if (ready_o) valid_q <= valid_i;

    if (ready_o) beat_q <= beat_i;
  end

  assign ready_o = !valid_q || ready_i;
  assign valid_o = valid_q && !rst;
  assign beat_o  = beat_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
