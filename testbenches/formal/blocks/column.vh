// SPDX-License-Identifier: MIT OR Apache-2.0
// The properties of the crossbar columns that end in registers.
reg             f_passed_q, f_held_q;
reg [WIDTH-1:0] f_selected_q, f_shown_q;

always @(posedge clk) begin
  f_passed_q <= enable_i && select_i != 0 && !$initstate;
  f_held_q   <= !enable_i;
  f_shown_q  <= flit_o;
  for (integer n = 0; n < INPUTS; n++) if (select_i[n]) f_selected_q <= flits_i[n*WIDTH+:WIDTH];
end

`GIVEN(one_hot_select, $onehot0(select_i))
`HOLDS(in_order_passed, !f_passed_q || flit_o == f_selected_q)
`HOLDS(in_order_held, !f_held_q || flit_o == f_shown_q)
formal_cover #(ALONE) flit_passes (f_passed_q && !$initstate);
