// SPDX-License-Identifier: MIT OR Apache-2.0
`include "stream_input.vh"

`ifdef LEMMAS
(* hierconn *) wire [2:0] \control.f_state ;

`LEMMA(\control.f_state == {f_is_open_q, f_holds_q, f_is_open_q && f_known_q})
`endif
