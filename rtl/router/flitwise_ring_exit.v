// SPDX-License-Identifier: MIT OR Apache-2.0
// Takes a flit that has arrived off a ring of a deflecting router's last axis, if the endpoint's
// register has room. Otherwise it goes round again.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_ring_exit #(
    parameter RINGS = 1,  // 1 or 2
    parameter WIDTH = 36
) (
    input  wire                   clk,
    input  wire                   rst,
    input  wire [      RINGS-1:0] valid_i,
    input  wire [      RINGS-1:0] arrived_i,
    input  wire [RINGS*WIDTH-1:0] beats_i,
    output wire [      RINGS-1:0] valid_o,
    output wire                   tvalid_o,
    input  wire                   tready_i,
    output wire [      WIDTH-1:0] beat_o
);

  wire [RINGS-1:0] here  = valid_i & arrived_i;
  wire [RINGS-1:0] first = here & ~(here << 1);
  wire             has_room;

  flitwise_stream_register #(.WIDTH(WIDTH)) register (
      .clk    (clk),
      .rst    (rst),
      .valid_i(|here),
      .ready_o(has_room),
      .beat_i (here[0] ? beats_i[0+:WIDTH] : beats_i[(RINGS-1)*WIDTH+:WIDTH]),
      .valid_o(tvalid_o),
      .ready_i(tready_i),
      .beat_o (beat_o)
  );

  assign valid_o = valid_i & ~(first & {RINGS{has_room}});

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
