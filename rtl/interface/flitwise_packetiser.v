// SPDX-License-Identifier: MIT OR Apache-2.0
// Cuts a message into packets of at most FLITS beats, which all get the tdest of its first beat.
// One for no endpoint is left whole, since it is discarded. Valid, ready and data pass it by.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_packetiser #(
    parameter FLITS    = 4,
    parameter ID_WIDTH = 4
) (
    input  wire                clk,
    input  wire                rst,
    input  wire                taken_i,    // the beat on offer is taken
    input  wire                last_i,     // it ends its message
    input  wire                known_i,    // this and id_i are read on a message's first beat
    input  wire [ID_WIDTH-1:0] id_i,
    output wire [ID_WIDTH-1:0] id_o,
    output wire                last_o,     // it ends its packet
    output wire                more_o,     // it does, and its message goes on
    output wire                too_long_o  // such a beat was taken in the last cycle
);

  localparam BITS = FLITS > 1 ? $clog2(FLITS) : 1;
  localparam integer LAST_BEAT = FLITS - 1;

  reg                open_q, known_q, too_long_q;
  reg [ID_WIDTH-1:0] id_q;
  reg [    BITS-1:0] beat_q;

  // As gates, so that synthesis removes `known_q` when every tdest is an endpoint.
  wire known = (open_q && known_q) || (!open_q && known_i);

  assign id_o       = open_q ? id_q : id_i;
  assign more_o     = known && !last_i && (FLITS == 1 || beat_q == LAST_BEAT[BITS-1:0]);
  assign last_o     = last_i || more_o;
  assign too_long_o = too_long_q && !rst;

  always @(posedge clk) begin
    if (rst) open_q <= 1'b0;
    else if (taken_i) open_q <= !last_i;

    if (rst || (taken_i && last_o)) beat_q <= {BITS{1'b0}};
    else if (taken_i) beat_q <= beat_q + 1'b1;

    if (!open_q) {known_q, id_q} <= {known_i, id_i};
    too_long_q <= !rst && taken_i && more_o;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
