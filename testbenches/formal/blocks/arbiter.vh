// SPDX-License-Identifier: MIT OR Apache-2.0
wire [LANES-1:0] f_owners, f_pointer, f_granted = {LANES{1'b1}};
wire [LANES-1:0] f_last = last_i[0+:LANES], f_yields = last_i[(TAIL_BITS-1)*LANES+:LANES];
wire [`COUNT-1:0] f_grace = 0;
wire              f_is_due;

formal_grants #(ALONE, LANES, 1) f_grants (
    clk, rst, request_i, wants_i, f_last, f_yields, lane_turn_i, vc_turn_i, credit_i,
    connect_o, offer_o, send_o, closed_o[0], f_owners
);

// While an input VC asks, no other sends two rounds; or without marks, two packets.
wire [ LANES-1:0] f_watched = $anyconst;
wire [ LANES-1:0] f_sending = offer_o & lane_turn_i;
wire              f_waits = !rst && |(f_watched & request_i & ~f_sending);
reg  [`COUNT-1:0] f_passed_q;

always @(posedge clk) f_passed_q <= f_waits ? f_passed_q + |(f_sending & f_yields) : 0;

`LEGAL($onehot(f_watched))
`HOLDS(served_in_turn, f_passed_q < LANES)

`ifdef LEMMAS
(* hierconn *) wire \rounds.marker.is_due ;
wire [`COUNT-1:0] f_distance;

formal_distance #(LANES) f_round (grant, f_watched, f_distance);
assign f_owners  = grant;
assign f_pointer = grant;
assign f_is_due  = \rounds.marker.is_due ;

`LEMMA($onehot(grant) && (grant == f_watched || f_passed_q + f_distance < LANES))
`endif
