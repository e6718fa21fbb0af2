// SPDX-License-Identifier: MIT OR Apache-2.0
// Gives the number of the bit that is set, and zero when none is. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_encoder #(
    parameter N    = 5,
    parameter BITS = 3   // enough for N - 1, and at least one
) (
    input  wire [   N-1:0] one_hot_i,
    output wire [BITS-1:0] number_o
);

  genvar b, n;
  generate
    for (b = 0; b < BITS; b = b + 1) begin : digit
      wire [N-1:0] has_bit;

      for (n = 0; n < N; n = n + 1) begin : place
        assign has_bit[n] = ((n >> b) & 1) != 0;
      end
      assign number_o[b] = |(one_hot_i & has_bit);
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
