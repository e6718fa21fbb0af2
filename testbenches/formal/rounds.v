// SPDX-License-Identifier: MIT OR Apache-2.0
// Rounds at one set of candidate VCs. If each feed brings a mark or a pause within ROUND_PACKETS packets,
// then the output brings a mark within FEEDS * TURN. That limit is never assumed: the count starts again
// when it is broken.
//
// A feed pauses in a cycle in which it does not ask, the VCs that it last sent on have been idle for GRACE
// cycles, and no tail is sent.
module formal_rounds #(
    parameter                   LANES     = 1,
    parameter                   VCS       = 1,
    parameter                   FEEDS     = 1,
    parameter [16*FEEDS+16-1:0] FIRSTS    = 0,
    parameter                   TURN      = 1,  // the most packets from one feed's turn to the next one's
    parameter                   IS_MARKED = 0
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire [     LANES-1:0] request_i,
    input  wire [     LANES-1:0] moves_i,
    input  wire [     LANES-1:0] last_i,
    input  wire [     LANES-1:0] mark_i,
    input  wire [       VCS-1:0] send_i,
    input  wire [       VCS-1:0] closed_i,
    input  wire [       VCS-1:0] marked_i,   // the flit that was sent in the last cycle
    output wire                  too_long_o,
    // For the lemmas
    input  wire [ VCS*LANES-1:0] owners_i,
    input  wire [     FEEDS-1:0] pointer_i,
    input  wire [VCS*`COUNT-1:0] grace_i,
    input  wire                  is_due_i,
    output reg  `TIME            spare_o     // tails without a mark that may still come in this turn
);
  wire [           LANES-1:0] tail = moves_i & last_i;
  wire [       VCS*LANES-1:0] recent;
  wire [           FEEDS-1:0] too_long;
  wire [FEEDS*`TIME_BITS-1:0] spares;
  reg  [           LANES-1:0] busy, owning;

  for (genvar v = 0; v < VCS; v++) begin : vc
    reg [LANES-1:0] sender_q;
    reg [      4:0] grace_q;

    always @(posedge clk) begin
      if (send_i[v]) sender_q <= moves_i;
      grace_q <= rst ? 0 : send_i[v] ? `GRACE : grace_q - (grace_q != 0);
    end

    assign recent[v*LANES+:LANES] = !closed_i[v] || (`GRACE != 0 && grace_q != 0) ? sender_q : 0;
`ifdef LEMMAS
    wire [`COUNT-1:0] grace = grace_i[v*`COUNT+:`COUNT];
    wire              is_owners = sender_q == owners_i[v*LANES+:LANES];

    `LEMMA(closed_i[v] || is_owners)
    `LEMMA(grace == 0 || (grace == grace_q && closed_i[v] && is_owners))
`endif
  end

  always @* begin
    {busy, owning} = {request_i, {LANES{1'b0}}};
    for (integer n = 0; n < VCS; n++) begin
      busy   = busy | recent[n*LANES+:LANES];
      owning = owning | owners_i[n*LANES+:LANES];
    end
  end

  for (genvar f = 0; f < FEEDS; f++) begin : feed
    localparam [LANES-1:0] ITS = (1 << FIRSTS[16*f+16+:16]) - (1 << FIRSTS[16*f+:16]);

    wire       pauses = (busy & ITS) == 0 && tail == 0;
    wire `TIME spare;

    formal_limit #(`ROUND_PACKETS - 1) round (
        clk, rst || pauses || |(tail & ITS & mark_i), |(tail & ITS & ~mark_i), spare, too_long[f]
    );

    assign spares[f*`TIME_BITS+:`TIME_BITS] = |(owning & ITS) ? spare : 0;
  end

  always @* begin
    spare_o = 0;
    for (integer n = 0; n < FEEDS; n++) spare_o = spare_o + spares[n*`TIME_BITS+:`TIME_BITS];
  end

  assign too_long_o = |too_long;

  if (IS_MARKED) begin : marks
    reg  [VCS-1:0] sent_q;
    reg            was_too_long_q;
    reg  `TIME     unmarked_q;
    wire           is_marked = |(sent_q & marked_i), is_tail = |(sent_q & closed_i);
    wire `TIME     unmarked = was_too_long_q || is_marked ? 0 : unmarked_q + is_tail;

    always @(posedge clk) begin
      sent_q         <= rst ? 0 : send_i;
      was_too_long_q <= too_long_o;
      unmarked_q     <= rst ? 0 : unmarked;
    end

    `HOLDS(unmixed_mark, is_tail || !is_marked)
    `HOLDS(served_round_ends, unmarked < FEEDS * TURN)
`ifdef LEMMAS
    reg `TIME later;

    always @* begin
      later = 0;
      for (integer n = 0; n < FEEDS; n++) if (pointer_i[n]) later = (FEEDS - 1 - n) * TURN;
    end

    `LEMMA((is_due_i && !is_tail) || unmarked + later + spare_o < FEEDS * TURN)
`endif
  end
endmodule
