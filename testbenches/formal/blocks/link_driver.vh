// SPDX-License-Identifier: MIT OR Apache-2.0
reg  [      VCS-1:0] f_sent_q;
wire [      VCS-1:0] f_valid = link_o[WIDTH+TAIL_BITS+:VCS];
wire [TAIL_BITS-1:0] f_last = {|(closed_i[(TAIL_BITS-1)*VCS+:VCS] & f_valid), |(closed_i[0+:VCS] & f_valid)};
wire [16*`COUNT-1:0] f_spent;

always @(posedge clk) f_sent_q <= rst ? 0 : send_i;

`GIVEN(no_overflow_send, (send_i & ~credit_o) == 0)
`GIVEN(one_hot_send, $onehot0(send_i))
`HOLDS(in_order_valid, f_valid == f_sent_q)
`HOLDS(in_order_flit, f_valid == 0 || link_o[0+:WIDTH+TAIL_BITS] == {f_last, flit_i})
`OCCURS(credit_comes_back, |(refund_i & f_sent_q))

for (genvar n = 0; n < VCS; n++) begin : f_vc
  reg [`COUNT-1:0] spent_q;  // slots of the far buffer that may be taken

  always @(posedge clk) spent_q <= rst ? 0 : spent_q + send_i[n] - refund_i[n];

  assign f_spent[n*`COUNT+:`COUNT] = spent_q;

  `LEGAL($initstate || !refund_i[n] || spent_q != 0)
  `HOLDS(no_overflow_far_buffer, spent_q <= DEPTH)
  `HOLDS(credits_conserved, credit_o[n] == (spent_q != DEPTH))
end

`ifdef LEMMAS
// A name in another module cannot be made in a loop, so these are those of the most VCs.
(* hierconn *) wire [`COUNT-1:0]
    \vc[15].counter.f_spent , \vc[14].counter.f_spent , \vc[13].counter.f_spent , \vc[12].counter.f_spent ,
    \vc[11].counter.f_spent , \vc[10].counter.f_spent , \vc[9].counter.f_spent , \vc[8].counter.f_spent ,
    \vc[7].counter.f_spent , \vc[6].counter.f_spent , \vc[5].counter.f_spent , \vc[4].counter.f_spent ,
    \vc[3].counter.f_spent , \vc[2].counter.f_spent , \vc[1].counter.f_spent , \vc[0].counter.f_spent ;

assign {
    \vc[15].counter.f_spent , \vc[14].counter.f_spent , \vc[13].counter.f_spent , \vc[12].counter.f_spent ,
    \vc[11].counter.f_spent , \vc[10].counter.f_spent , \vc[9].counter.f_spent , \vc[8].counter.f_spent ,
    \vc[7].counter.f_spent , \vc[6].counter.f_spent , \vc[5].counter.f_spent , \vc[4].counter.f_spent ,
    \vc[3].counter.f_spent , \vc[2].counter.f_spent , \vc[1].counter.f_spent , \vc[0].counter.f_spent 
} = f_spent;
`endif
