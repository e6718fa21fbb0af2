// SPDX-License-Identifier: MIT OR Apache-2.0
reg [  VCS-1:0] f_sent_q;
wire [  VCS-1:0] f_valid = link_o[WIDTH+1+:VCS];

always @(posedge clk) f_sent_q <= rst ? 0 : send_i;

`GIVEN(no_overflow_send, (send_i & ~credit_o) == 0)
`GIVEN(one_hot_send, $onehot0(send_i))
`HOLDS(in_order_valid, f_valid == f_sent_q)
`HOLDS(in_order_flit, f_valid == 0 || link_o[WIDTH:0] == {|(closed_i & f_valid), flit_i})
`OCCURS(credit_comes_back, |(refund_i & f_sent_q))
