// SPDX-License-Identifier: MIT OR Apache-2.0
wire [ VCS*LANES-1:0] f_owners;
wire [     LANES-1:0] f_pointer, f_granted = {LANES{1'b1}};
wire [VCS*`COUNT-1:0] f_grace = 0;
wire                  f_is_due = 1'b0;

formal_grants #(ALONE, LANES, VCS) f_grants (
    clk, rst, request_i, wants_i, last_i, last_i, lane_turn_i, vc_turn_i, credit_i,
    connect_o, offer_o, send_o, closed_o, f_owners
);

`ifdef LEMMAS
(* hierconn *) wire [LANES-1:0] \order.pointer_q ;

assign f_owners  = unused_owners;
assign f_pointer = \order.pointer_q ;
`endif
