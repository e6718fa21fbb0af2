// SPDX-License-Identifier: MIT OR Apache-2.0
wire [ VCS*LANES-1:0] f_owners;
wire [     FEEDS-1:0] f_pointer;
wire [     LANES-1:0] f_granted;
wire [VCS*`COUNT-1:0] f_grace;
wire                  f_is_due;

formal_grants #(ALONE, LANES, VCS) f_grants (
    clk, rst, request_i, wants_i, last, mark, lane_turn_i, vc_turn_i, credit_i,
    connect_o, offer_o, send_o, closed_o[0+:VCS], f_owners
);

`ifdef LEMMAS
(* hierconn *) wire [     FEEDS-1:0] \order.pointer_q ;
(* hierconn *) wire [     LANES-1:0] \order.f_granted ;
(* hierconn *) wire [VCS*`COUNT-1:0] \grace.f_left ;
(* hierconn *) wire                  \order.marker.is_due ;

assign f_owners  = owners;
assign f_pointer = \order.pointer_q ;
assign f_granted = \order.f_granted ;
assign f_grace   = \grace.f_left ;
assign f_is_due  = \order.marker.is_due ;
`endif
