// SPDX-License-Identifier: MIT OR Apache-2.0
`ifdef LEMMAS
`include "order.vh"

wire [VCS*`COUNT-1:0] f_left;  // the most cycles for which each VC is still kept

for (genvar n = 0; n < VCS; n++) begin : f_vc
  assign f_left[n*`COUNT+:`COUNT] = vc[n].waits_q ? DEPTH - `PLACE(vc[n].cycle) : 0;
end
`endif
