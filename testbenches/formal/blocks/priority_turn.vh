// SPDX-License-Identifier: MIT OR Apache-2.0
reg [VCS-1:0] f_before_q, f_preferred_q, f_waiting_q;
reg           f_was_free_q;

always @(posedge clk) begin
  f_before_q    <= rst ? 1 : turn_o;
  f_preferred_q <= rst ? 0 : preferred_i & ~turn_o;
  f_waiting_q   <= rst ? 0 : waiting_i & ~turn_o;
  f_was_free_q  <= !hold_i && !sent_i;
end

// The VCs of the classes above the one that has the switch grant.
reg [VCS-1:0] f_above;

always @* begin
  f_above = 0;
  for (integer n = 0; n < VCS; n++) if (turn_o[n]) f_above = {VCS{1'b1}} << (n / CLASS_VCS + 1) * CLASS_VCS;
end

`GIVEN(served_preferred_waits, (preferred_i & ~waiting_i) == 0)
`HOLDS(one_hot_turn, $onehot(turn_o))
`HOLDS(served_highest_first, (f_preferred_q & f_above) == 0)
`HOLDS(served_turn_moves, |(turn_o & (f_was_free_q && f_waiting_q != 0 ? f_waiting_q : f_waiting_q | f_before_q)))
`OCCURS(last_vc_has_the_turn, turn_o[VCS-1])
