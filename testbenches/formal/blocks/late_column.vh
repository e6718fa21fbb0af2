// SPDX-License-Identifier: MIT OR Apache-2.0
reg [INPUTS-1:0] f_select_q;
reg [ WIDTH-1:0] f_selected;

always @(posedge clk) f_select_q <= select_i;

always @* begin
  f_selected = flit_o;
  for (integer n = 0; n < INPUTS; n++) if (f_select_q[n]) f_selected = flits_i[n*WIDTH+:WIDTH];
end

`GIVEN(one_hot_select, $onehot0(select_i))
`HOLDS(in_order_passed, !$onehot(f_select_q) || flit_o == f_selected)
formal_cover #(ALONE) flit_passes (f_select_q != 0 && !$initstate);
