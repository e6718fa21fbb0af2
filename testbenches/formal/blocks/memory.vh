// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
// A read port for the lemmas of each input VC of a link's buffer, which drives the slots.
wire [`VCS*`COUNT-1:0] f_address;
wire [ `VCS*WIDTH-1:0] f_word;

for (genvar n = 0; n < `VCS && WORDS % `VCS == 0; n++) begin : f_lane
  wire [ADDRESS_BITS-1:0] address = n * (WORDS / `VCS) + f_address[n*`COUNT+:`COUNT];

  assign f_word[n*WIDTH+:WIDTH] = words_q[address];
end
`endif
