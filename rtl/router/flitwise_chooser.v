// SPDX-License-Identifier: MIT OR Apache-2.0
// Accepts one of the bids for a lane's head: the lowest of a pool with VCs to spare, or else the
// lowest of any other pool, and a reserve only if there is nothing else. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_chooser #(
    parameter             EXITS    = 4,
    parameter [EXITS-1:0] RESERVES = 0
) (
    input  wire [EXITS-1:0] bid_i,
    input  wire [EXITS-1:0] ample_i,
    output wire [EXITS-1:0] accept_o
);

  wire [EXITS-1:0] plain = bid_i & ~RESERVES;
  wire [EXITS-1:0] ample = plain & ample_i;

  flitwise_lowest #(.N(EXITS)) order (
      .bits_i  (|ample ? ample : |plain ? plain : bid_i),
      .lowest_o(accept_o)
  );

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
