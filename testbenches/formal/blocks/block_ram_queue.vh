// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
`include "order.vh"
`include "queue.vh"

for (genvar n = 0; n < VCS; n++) begin : f_lane
  wire [`COUNT-1:0] count = f_count[n*`COUNT+:`COUNT], ahead = f_ahead[n*`COUNT+:`COUNT];
  wire [`COUNT-1:0] front = `PLACE(lane[n].unused_slot);
  wire [`COUNT-1:0] newest = `PLACE(write_slots[n*COUNT_BITS+:COUNT_BITS]);
  wire [`COUNT-1:0] place = `WRAP(front + ahead - 1);
  wire [ADDRESS_BITS-1:0] address = n * DEPTH + `SLOT(place);
  wire [WIDTH-1:0] word = f_word[n*WIDTH+:WIDTH];

  `LEMMA(`WRAP(newest + 1) == `WRAP(front + count))
  `LEMMA(!f_follows[n] || ahead != 1 || lane[n].second == word)
  `LEMMA(!f_follows[n] || ahead < 2 || words_q[address] == word)
end
`endif
