// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
wire [`COUNT-1:0] f_spent;  // the link driver's properties drive this
wire [`COUNT-1:0] f_first = `ORDER(first_free), f_last = `ORDER(last_free);

`LEMMA(f_first == `WRAP(`WRAP(f_last + 1) + f_spent))
`endif
