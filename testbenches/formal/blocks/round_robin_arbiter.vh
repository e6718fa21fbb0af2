// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
`LEMMA($onehot(pointer_q))
`endif
