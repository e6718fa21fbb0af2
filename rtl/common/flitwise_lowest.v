// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps the lowest bit that is set. Gates, since a carry chain costs more than a few bits are worth.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_lowest #(
    parameter N = 4
) (
    input  wire [N-1:0] bits_i,
    output reg  [N-1:0] lowest_o
);

  reg [N-1:0] beaten;  // a lower bit is set
  integer stride;

  always @* begin
    beaten = bits_i << 1;
    for (stride = 1; stride < N; stride = stride * 2) beaten = beaten | (beaten << stride);
    lowest_o = bits_i & ~beaten;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
