// SPDX-License-Identifier: MIT OR Apache-2.0
// Says whether two numbers differ. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_differs #(
    parameter BITS = 4
) (
    input  wire [BITS-1:0] a_i,
    input  wire [BITS-1:0] b_i,
    output wire            differs_o
);

  generate
    if (BITS == 4) begin : halves
      wire lower, upper;

      flitwise_differs_half
          low (.a_i(a_i[1:0]), .b_i(b_i[1:0]), .differs_o(lower)),
          high (.a_i(a_i[3:2]), .b_i(b_i[3:2]), .differs_o(upper));

      assign differs_o = lower || upper;
    end else begin : whole
      assign differs_o = a_i != b_i;
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
