// SPDX-License-Identifier: MIT OR Apache-2.0
wire [`COUNT-1:0] f_depth = DEPTH;

`include "buffer.vh"

`ifdef LEMMAS
`include "order.vh"

// The memories show the words that these name.
(* hierconn *) wire [VCS*`COUNT-1:0] \flits.f_address , \control.f_address ;
(* hierconn *) wire [VCS*WIDTH-1:0] \flits.f_word ;
(* hierconn *) wire [VCS*(EXIT_BITS+TAIL_BITS)-1:0] \control.f_word ;

for (genvar n = 0; n < VCS; n++) begin : f_lane
  wire [`COUNT-1:0] count = f_count[n*`COUNT+:`COUNT], ahead = f_ahead[n*`COUNT+:`COUNT];
  wire [F_WORD-1:0] word = f_word[n*F_WORD+:F_WORD];
  wire [`COUNT-1:0] front = `PLACE(lane[n].front_slot), newest = `PLACE(lane[n].newest_slot);
  wire [`COUNT-1:0] place = `WRAP(front + ahead), earlier = place == 0 ? DEPTH - 1 : place - 1;
  wire [EXIT_BITS+TAIL_BITS-1:0] stored = \control.f_word [n*(EXIT_BITS+TAIL_BITS)+:EXIT_BITS+TAIL_BITS];

  assign \flits.f_address [n*`COUNT+:`COUNT]   = `SLOT(place);
  assign \control.f_address [n*`COUNT+:`COUNT] = `SLOT(earlier);

  `LEMMA(lane[n].occupied == (count != 0) && `WRAP(newest + 1) == `WRAP(front + count))
  `LEMMA(lane[n].queued_q == (count > 1))
  `LEMMA(!f_follows[n] || \flits.f_word [n*WIDTH+:WIDTH] == word[WIDTH-1:0])
  `LEMMA(!f_follows[n] || ahead == 0 || stored == {word[WIDTH+:TAIL_BITS], word[WIDTH+TAIL_BITS+:EXIT_BITS]})
end
`endif
