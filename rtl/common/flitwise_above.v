// SPDX-License-Identifier: MIT OR Apache-2.0
// Sets every bit above the lowest one that is set. Gates, since a carry chain costs more than a few
// bits are worth.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_above #(
    parameter N = 4
) (
    input  wire [N-1:0] bits_i,
    output wire [N-1:0] above_o
);

  reg [N-1:0] reached;  // this bit or a lower one is set
  integer stride;

  always @* begin
    reached = bits_i;
    for (stride = 1; stride < N; stride = stride * 2) reached = reached | (reached << stride);
  end

  assign above_o = reached << 1;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
