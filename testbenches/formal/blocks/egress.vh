// SPDX-License-Identifier: MIT OR Apache-2.0
// The beats that were sent and are not yet taken, the oldest first.
reg  [    1:0] f_waiting_q;
reg  [WIDTH:0] f_oldest_q, f_second_q, f_shown_q, f_column_q;
reg            f_sent_q, f_refused_q, f_column_held_q;
wire [    1:0] f_count = f_waiting_q + f_sent_q;
wire [WIDTH:0] f_column = {last_i, flit_i}, f_shown = {tlast_o, beat_o};
wire [WIDTH:0] f_oldest = f_waiting_q > 0 ? f_oldest_q : f_column;
wire [WIDTH:0] f_second = f_waiting_q > 1 ? f_second_q : f_column;
wire           f_taken = tvalid_o && tready_i;

always @(posedge clk) begin
  f_sent_q        <= !rst && send_i;
  f_waiting_q     <= rst ? 0 : f_count - f_taken;
  f_oldest_q      <= f_taken ? f_second : f_oldest;
  f_second_q      <= f_second;
  f_refused_q     <= !rst && tvalid_o && !tready_i;
  f_shown_q       <= f_shown;
  f_column_held_q <= !rst && !enable_o;
  f_column_q      <= f_column;
end

`GIVEN(no_overflow_send, !send_i || credit_o)
`GIVEN(in_order_column_holds, !f_column_held_q || f_column == f_column_q)
`HOLDS(no_overflow_skid, f_waiting_q + f_sent_q <= 2)
`HOLDS(credits_conserved, credit_o == !f_refused_q && enable_o == credit_o)
`HOLDS(in_order_beat, rst || (tvalid_o == (f_count != 0) && (!tvalid_o || f_shown == f_oldest)))
`HOLDS(axi_stream_holds_still, rst || !f_refused_q || (tvalid_o && f_shown == f_shown_q))
`HOLDS(axi_stream_reset, !rst || !tvalid_o)
`OCCURS(beat_is_taken_after_a_stall, f_refused_q && f_taken && f_count == 2)

`ifdef LEMMAS
`LEMMA(f_count == valid_q + stalled_q && (!stalled_q || f_waiting_q != 0))
`LEMMA(!valid_q || f_column == (stalled_q ? f_second : f_oldest))
`endif
