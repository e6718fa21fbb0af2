// SPDX-License-Identifier: MIT OR Apache-2.0
// Finds the chosen VC's slot in a memory that all VCs of an input share.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_lane_address #(
    parameter VCS          = 2,
    parameter DEPTH        = 4,
    parameter SLOT_BITS    = 2,
    parameter ADDRESS_BITS = 3
) (
    input  wire [          VCS-1:0] lane_i,    // one-hot; zero counts as VC 0
    input  wire [VCS*SLOT_BITS-1:0] slots_i,
    output reg  [ ADDRESS_BITS-1:0] address_o
);

  localparam integer LANE_WORDS = DEPTH;

  reg [ADDRESS_BITS-1:0] base, slot;
  integer v;

  always @* begin
    {address_o, base, slot} = 0;
    for (v = 0; v < VCS; v = v + 1) begin
      slot[SLOT_BITS-1:0] = slots_i[v*SLOT_BITS+:SLOT_BITS];
      if (v == 0 || lane_i[v]) address_o = DEPTH == 1 << SLOT_BITS ? base | slot : base + slot;
      base = base + LANE_WORDS[ADDRESS_BITS-1:0];
    end
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
