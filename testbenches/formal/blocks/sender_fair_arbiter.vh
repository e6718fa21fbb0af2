// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
wire [N-1:0] f_granted;  // in each feed, the input VC that was last granted to

for (genvar n = 0; n < FEEDS; n++) begin : f_feed
  assign f_granted[FIRSTS[16*n+16+:16]-1:FIRSTS[16*n+:16]] = feed[n].granted_q;

  `LEMMA($onehot(feed[n].granted_q))
end

`LEMMA($onehot(pointer_q))
`endif
