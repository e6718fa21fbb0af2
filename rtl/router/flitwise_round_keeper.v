// SPDX-License-Identifier: MIT OR Apache-2.0
// For the per-packet allocator, which frees a VC only after its tail: remembers the input VC whose
// tail had no mark, until the next grant or tail.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_round_keeper #(
    parameter N = 4
) (
    input  wire         clk,
    input  wire         rst,
    input  wire [N-1:0] tail_i,  // the input VC sends one
    input  wire [N-1:0] mark_i,
    input  wire         accept_i,
    output reg  [N-1:0] goes_on_o
);

  always @(posedge clk) begin
    if (rst) goes_on_o <= {N{1'b0}};
    else if (|tail_i || accept_i) goes_on_o <= tail_i & ~mark_i;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
