// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
`include "queue.vh"

for (genvar n = 0; n < VCS; n++) begin : f_lane
  wire [`COUNT-1:0] count = f_count[n*`COUNT+:`COUNT], ahead = f_ahead[n*`COUNT+:`COUNT];

  for (genvar age = 1; age < DEPTH; age++) begin : f_age
    `LEMMA(!f_follows[n] || ahead == 0 || count - ahead != age ||
           lane[n].newest_first[age*WIDTH+:WIDTH] == f_word[n*WIDTH+:WIDTH])
  end
end
`endif
