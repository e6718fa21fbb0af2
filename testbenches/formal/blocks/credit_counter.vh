// SPDX-License-Identifier: MIT OR Apache-2.0
reg [`COUNT-1:0] f_spent_q;  // slots of the far buffer that may be taken

always @(posedge clk) f_spent_q <= rst ? 0 : f_spent_q + spend_i - refund_i;

`LEGAL($initstate || !refund_i || f_spent_q != 0)
`HOLDS(no_overflow_far_buffer, f_spent_q <= DEPTH)
`HOLDS(credits_conserved, credit_o == (f_spent_q != DEPTH))

`ifdef LEMMAS
wire [`COUNT-1:0] f_first = `ORDER(first_free), f_last = `ORDER(last_free);

`LEMMA(f_first == `WRAP(`WRAP(f_last + 1) + f_spent_q))
`endif
