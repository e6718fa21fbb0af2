// SPDX-License-Identifier: MIT OR Apache-2.0
// The first of the two LUTs of a 4:1 multiplexer. It gives the lower pair's word, or else the
// select for the upper pair. Synthesis would undo that and take three LUTs, so it is kept whole.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
(* keep_hierarchy *)
module flitwise_mux_half #(
    parameter WIDTH = 36
) (
    input  wire [        1:0] select_i,
    input  wire [2*WIDTH-1:0] lower_i,
    output wire [  WIDTH-1:0] half_o
);

  wire [WIDTH-1:0] chosen = select_i[0] ? lower_i[WIDTH+:WIDTH] : lower_i[0+:WIDTH];

  assign half_o = select_i[1] ? {WIDTH{select_i[0]}} : chosen;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
