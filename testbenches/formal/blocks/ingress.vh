// SPDX-License-Identifier: MIT OR Apache-2.0
`include "stream_input.vh"

`ifdef LEMMAS
wire [2:0] f_state = {f_is_open_q, f_holds_q, f_is_open_q && f_known_q};

`LEMMA(first_q == !f_is_open_q && unused_occupied == f_holds_q && (!f_holds_q || f_exit_q != 0))
`LEMMA(!f_is_open_q || (known_q == f_known_q && header_q == f_header_q))
`endif
