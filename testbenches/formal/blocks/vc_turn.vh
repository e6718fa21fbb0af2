// SPDX-License-Identifier: MIT OR Apache-2.0
reg [VCS-1:0] f_before_q, f_candidates_q;

always @(posedge clk) begin
  f_before_q     <= rst ? 1 : turn_o;
  f_candidates_q <= rst || hold_i ? 0 : waiting_i & ~turn_o;
end

`GIVEN(served_preferred_waits, (preferred_i & ~waiting_i) == 0)
`HOLDS(one_hot_turn, $onehot(turn_o))
`HOLDS(served_turn_moves, |(turn_o & (f_candidates_q != 0 ? f_candidates_q : f_before_q)))
`OCCURS(last_vc_has_the_turn, turn_o[VCS-1])
