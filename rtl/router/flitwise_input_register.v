// SPDX-License-Identifier: MIT OR Apache-2.0
// Shows an input's front flit a cycle late, to the late columns of the crossbar.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_input_register #(
    parameter WIDTH = 36
) (
    input  wire             clk,
    input  wire [WIDTH-1:0] flit_i,
    output reg  [WIDTH-1:0] flit_o
);

  always @(posedge clk) flit_o <= flit_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
