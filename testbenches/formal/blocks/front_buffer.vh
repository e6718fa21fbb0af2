// SPDX-License-Identifier: MIT OR Apache-2.0
wire [`COUNT-1:0] f_depth;  // only its queue knows this, so their parent drives it

`include "buffer.vh"

`ifdef LEMMAS
// For the lemmas of the queue.
wire [VCS*(2*`COUNT+1+F_WORD)-1:0] f_view = {f_count, f_ahead, f_follows, f_word};

for (genvar n = 0; n < VCS; n++) begin : f_lane
  wire [`COUNT-1:0] count = f_count[n*`COUNT+:`COUNT], ahead = f_ahead[n*`COUNT+:`COUNT];

  `LEMMA(lane[n].occupied == (count != 0) && count == lane[n].behind_q + lane[n].occupied)
  `LEMMA(!f_follows[n] || ahead != 0 || lane[n].front_q == f_word[n*F_WORD+:FRONT_BITS])
end
`endif
