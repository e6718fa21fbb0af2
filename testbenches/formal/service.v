// SPDX-License-Identifier: MIT OR Apache-2.0
// A flit that asks for an output is sent within a bound, while the traffic keeps to its limits.
//
// The limits are never assumed: the count of a wait starts again when one is broken. The lemma is
// that the most that can be left of a wait is never more than what is left of the bound.

// Steps from one place to another, going round; a place is a whole round from itself.
module formal_distance #(parameter N = 1) (
    input  wire [     N-1:0] from_i,
    input  wire [     N-1:0] to_i,
    output reg  [`COUNT-1:0] steps_o
);
  wire [2*N-1:0] twice = {to_i, to_i};

  always @* begin
    steps_o = N;
    for (integer n = 1; n < N; n++) if (|(from_i & twice[n+:N])) steps_o = n;
  end
endmodule

// Something that may happen LIMIT times between two clears.
module formal_limit #(parameter LIMIT = 1) (
    input  wire       clk,
    input  wire       clear_i,
    input  wire       count_i,
    output wire `TIME spare_o,
    output wire       broken_o
);
  reg [$clog2(LIMIT+2)-1:0] spare_q;

  always @(posedge clk) spare_q <= clear_i ? LIMIT : spare_q - (count_i && !broken_o);

  assign spare_o  = spare_q;
  assign broken_o = count_i && spare_q == 0;
`ifdef LEMMAS
  `LEMMA(spare_q <= LIMIT)
`endif
endmodule

// The VCs of a port, an input's or an output's, as they take turns. The one that has the switch grant
// keeps it for a packet at most, and moves each of its flits within FLIT cycles.
module formal_port #(
    parameter VCS  = 1,
    parameter FLIT = 1
) (
    input  wire                      clk,
    input  wire                      rst,
    input  wire [           VCS-1:0] moves_i,
    input  wire                      last_i,
    output wire                      too_long_o,
    // For the lemmas
    input  wire [           VCS-1:0] turn_i,
    input  wire                      holds_i,     // the VC that has the switch grant is ready
    input  wire `TIME                holder_i,    // cycles until it moves its flit
    output wire [VCS*`TIME_BITS-1:0] flits_o,     // that each VC's packet may have after the next
    output wire [VCS*`TIME_BITS-1:0] until_o      // cycles until each VC, if ready, moves a flit
);
  wire [VCS-1:0] too_long;
  reg  `TIME     tenure;

  always @* begin
    tenure = 0;
    for (integer n = 0; n < VCS; n++)
      if (turn_i[n] && holds_i) tenure = flits_o[n*`TIME_BITS+:`TIME_BITS] * FLIT + holder_i;
  end

  for (genvar v = 0; v < VCS; v++) begin : vc
    wire [`COUNT-1:0] distance;

    formal_limit #(`PACKET_FLITS - 1) length (
        clk, rst || (moves_i[v] && last_i), moves_i[v] && !last_i,
        flits_o[v*`TIME_BITS+:`TIME_BITS], too_long[v]
    );
    formal_distance #(VCS) round (turn_i, VCS'(1 << v), distance);

    assign until_o[v*`TIME_BITS+:`TIME_BITS] =
        turn_i[v] || VCS == 1 ? holder_i : (distance - 1) * (`PACKET_FLITS * FLIT) + tenure + FLIT;
  end

  assign too_long_o = |too_long;
endmodule

// The input VCs that ask for one set of candidate VCs.
module formal_service #(
    parameter                   LANES  = 1,
    parameter                   VCS    = 1,
    parameter                   FEEDS  = 1,  // these three are those of the rounds
    parameter [16*FEEDS+16-1:0] FIRSTS = 0,
    parameter                   TURN   = 1,
    parameter                   TURNS  = 0,  // the most cycles that a ready VC waits for both switch grants
    parameter                   CREDIT = 1,  // the most that a cycle without a credit sets it back
    parameter                   FLIT   = 1,  // the most from one flit of a packet to the next
    parameter                   BOUND  = 1
) (
    input  wire                        clk,
    input  wire                        rst,
    input  wire [           LANES-1:0] request_i,
    input  wire [           LANES-1:0] moves_i,
    input  wire [             VCS-1:0] send_i,
    input  wire [             VCS-1:0] credit_i,
    input  wire [             VCS-1:0] closed_i,
    input  wire                        too_long_i,
    output wire                        served_o,  // for a cover: a flit has waited, and is sent
    // For the lemmas
    input  wire [       VCS*LANES-1:0] owners_i,
    input  wire [           FEEDS-1:0] pointer_i,
    input  wire [           LANES-1:0] granted_i,
    input  wire [          `COUNT-1:0] grace_i,   // of the first VC
    input  wire `TIME                  spare_i,
    input  wire [             VCS-1:0] turn_i,
    input  wire [  VCS*`TIME_BITS-1:0] flits_i,
    input  wire [  VCS*`TIME_BITS-1:0] until_i,
    input  wire [LANES*`TIME_BITS-1:0] lane_until_i,
    output reg                         holds_o,
    output reg  `TIME                  holder_o
);
  wire [         LANES-1:0] watched = $anyconst;
  wire [           VCS-1:0] late, starved;
  wire [VCS*`TIME_BITS-1:0] next_flit;

  for (genvar v = 0; v < VCS; v++) begin : vc
    reg  [LANES-1:0] sender_q;
    wire [LANES-1:0] owner = owners_i[v*LANES+:LANES];
    wire             is_ready = |(request_i & owner) && credit_i[v];
    wire `TIME       gaps, credits;

    always @(posedge clk) if (send_i[v]) sender_q <= moves_i;

    formal_limit #(`GAP) gap (
        clk, rst || send_i[v], !closed_i[v] && !(request_i & sender_q), gaps, late[v]
    );
    formal_limit #(`CREDIT_DELAY) delay (clk, rst || send_i[v], !credit_i[v], credits, starved[v]);

    assign next_flit[v*`TIME_BITS+:`TIME_BITS] = gaps + credits * CREDIT +
        (is_ready ? until_i[v*`TIME_BITS+:`TIME_BITS] : credit_i[v] ? TURNS : TURNS + 1 - CREDIT);
`ifdef LEMMAS
    `LEMMA(closed_i[v] || sender_q == owner)
`endif
  end

  wire waits = !rst && |(watched & request_i & ~moves_i) && !too_long_i && !late && !starved;

  // What is left of the bound is counted in the times of whole packets, and in cycles beside those.
  // That spares the solver a multiplication.
  localparam MOVE = VCS > 1 ? FLIT : 0;  // a head may leave a full VC once, and wait anew
  localparam OWN = FLIT + MOVE, PACKET = `GRACE + `PACKET_FLITS * FLIT;

  reg `TIME packets_q, cycles_q;
  reg       has_waited_q;

  always @(posedge clk) begin
    has_waited_q <= waits;
    if (!waits) {packets_q, cycles_q} <= {`TIME_BITS'((BOUND + 1 - OWN) / PACKET), `TIME_BITS'(OWN - 1)};
    else if (packets_q != 0 && cycles_q == OWN - 1) {packets_q, cycles_q} <= {packets_q - 1'b1, `TIME_BITS'(PACKET + OWN - 2)};
    else cycles_q <= cycles_q - 1'b1;
  end

  `LEGAL($onehot(watched))
`ifndef PRIORITY  // with which a lower class may wait for ever
  `HOLDS(served_within_bound, !waits || packets_q != 0 || cycles_q != 0)
`endif
  assign served_o = |(watched & moves_i) && (has_waited_q || LANES == 1);

`ifdef LEMMAS
  wire [       FEEDS-1:0] its_feed;
  wire [FEEDS*`COUNT-1:0] places;
  wire [      `COUNT-1:0] distance;
  reg  `TIME              turns, packets, cycles;

  formal_distance #(FEEDS) round (pointer_i, its_feed, distance);

  for (genvar f = 0; f < FEEDS; f++) begin : feed
    localparam FIRST = FIRSTS[16*f+:16], SIZE = FIRSTS[16*f+16+:16] - FIRST;

    formal_distance #(SIZE) among (granted_i[FIRST+:SIZE], watched[FIRST+:SIZE], places[f*`COUNT+:`COUNT]);
    assign its_feed[f] = |watched[FIRST+:SIZE];
  end

  always @* begin
    // Each turn brings the pointers nearer. Once the first VC is free, if not before, a turn begins
    // or one more tail without a mark has passed.
    turns = distance - 1;
    for (integer n = 0; n < FEEDS; n++)
      if (its_feed[n]) turns = turns + (places[n*`COUNT+:`COUNT] - 1) * FEEDS;
    packets = turns * TURN + spare_i;
    cycles  = grace_i + flits_i[0+:`TIME_BITS] * FLIT + next_flit[0+:`TIME_BITS] + OWN;
    for (integer n = 0; n < VCS; n++)
      if (|(watched & owners_i[n*LANES+:LANES])) begin
        packets = 0;
        cycles  = next_flit[n*`TIME_BITS+:`TIME_BITS] + (closed_i[n] && !credit_i[n] ? MOVE : 0);
      end
  end

  always @* begin
    {holds_o, holder_o} = 0;
    for (integer n = 0; n < VCS; n++)
      for (integer l = 0; l < LANES; l++)
        if (turn_i[n] && credit_i[n] && owners_i[n*LANES+l] && request_i[l])
          {holds_o, holder_o} = {1'b1, lane_until_i[l*`TIME_BITS+:`TIME_BITS]};
  end

`ifndef PRIORITY
  `LEMMA(packets_q == 0 || cycles_q >= OWN - 1)
  `LEMMA(has_waited_q ? |(watched & request_i) && {packets, cycles} <= {packets_q, cycles_q} :
                        packets_q == (BOUND + 1 - OWN) / PACKET && cycles_q == OWN - 1)
`endif
`endif
endmodule
