// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
`LEMMA(slot_o < DEPTH)
`endif
