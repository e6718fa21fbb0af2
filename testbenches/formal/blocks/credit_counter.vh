// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
`include "order.vh"

wire [`COUNT-1:0] f_spent;  // the link driver's properties drive this
wire [`COUNT-1:0] f_first = `PLACE(first_free), f_last = `PLACE(last_free);

`LEMMA(f_first == `WRAP(`WRAP(f_last + 1) + f_spent))
`endif
