// SPDX-License-Identifier: MIT OR Apache-2.0
wire [VCS*LANES-1:0] f_owners;
wire [    LANES-1:0] f_pointer;

formal_grants #(ALONE, LANES, VCS) f_grants (
    clk, rst, request_i, wants_i, last_i, lane_turn_i, vc_turn_i, credit_i,
    connect_o, offer_o, send_o, closed_o, f_owners
);

`ifdef LEMMAS
assign f_owners  = owners;
assign f_pointer = lane_pointer_q;

`LEMMA($onehot(lane_pointer_q) && $onehot(vc_pointer_q))
`endif
