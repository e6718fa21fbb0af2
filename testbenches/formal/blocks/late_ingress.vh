// SPDX-License-Identifier: MIT OR Apache-2.0
`include "register_ingress.vh"

reg [DATA_WIDTH-1:0] f_front_q;

always @(posedge clk) f_front_q <= data_o;

`HOLDS(in_order_late, late_o == f_front_q && data_o == (is_new_o ? offered_o : late_o))
