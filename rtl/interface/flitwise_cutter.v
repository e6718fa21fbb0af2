// SPDX-License-Identifier: MIT OR Apache-2.0
// Cuts a message into packets of at most FLITS beats, which all get the header of its first.
// One for no endpoint is left whole, since it is discarded.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_cutter #(
    parameter FLITS        = 4,
    parameter HEADER_WIDTH = 4
) (
    input  wire                    clk,
    input  wire                    rst,
    input  wire                    taken_i,    // the beat on offer is taken
    input  wire                    tlast_i,
    input  wire                    known_i,    // this and header_i are read on a message's first beat
    input  wire [HEADER_WIDTH-1:0] header_i,
    output wire                    known_o,
    output wire [HEADER_WIDTH-1:0] header_o,
    output wire                    cut_o,      // the beat ends a packet, and its message goes on
    output wire                    too_long_o  // such a beat was taken in the last cycle
);

  localparam BITS = FLITS > 1 ? $clog2(FLITS) : 1;
  localparam integer LAST_BEAT = FLITS - 1;

  reg                    open_q, known_q, too_long_q;
  reg [HEADER_WIDTH-1:0] header_q;
  reg [        BITS-1:0] beat_q;

  // As gates, so that synthesis removes `known_q` when every tdest is an endpoint.
  assign known_o    = (open_q && known_q) || (!open_q && known_i);
  assign header_o   = open_q ? header_q : header_i;
  assign cut_o      = known_o && !tlast_i && (FLITS == 1 || beat_q == LAST_BEAT[BITS-1:0]);
  assign too_long_o = too_long_q && !rst;

  always @(posedge clk) begin
    if (rst) open_q <= 1'b0;
    else if (taken_i) open_q <= !tlast_i;

    if (rst || (taken_i && (tlast_i || cut_o))) beat_q <= {BITS{1'b0}};
    else if (taken_i) beat_q <= beat_q + 1'b1;

    if (!open_q) {known_q, header_q} <= {known_i, header_i};

    too_long_q <= !rst && taken_i && cut_o;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
