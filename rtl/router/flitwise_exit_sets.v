// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps a set of exits for each flit of an input buffer, which can itself keep only one.
// Costs VCS * DEPTH * EXITS bits of memory.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_exit_sets #(
    parameter VCS   = 2,
    parameter DEPTH = 4,
    parameter EXITS = 4
) (
    input  wire                 clk,
    input  wire                 rst,
    input  wire [      VCS-1:0] valid_i,
    input  wire [    EXITS-1:0] exits_i,
    input  wire [      VCS-1:0] pop_i,
    input  wire [      VCS-1:0] request_i,  // this and wants_i are those of a buffer with one exit
    input  wire [      VCS-1:0] wants_i,
    output wire [VCS*EXITS-1:0] request_o,
    output wire [VCS*EXITS-1:0] wants_o
);

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : lane
      wire [EXITS-1:0] front;
      wire             unused_full, unused_empty;

      flitwise_fifo #(.WIDTH(EXITS), .DEPTH(DEPTH)) sets (
          .clk    (clk),
          .rst    (rst),
          .push_i (valid_i[v]),
          .word_i (exits_i),
          .full_o (unused_full),
          .pop_i  (pop_i[v]),
          .word_o (front),
          .empty_o(unused_empty)
      );

      assign request_o[v*EXITS+:EXITS] = front & {EXITS{request_i[v]}};
      assign wants_o[v*EXITS+:EXITS]   = request_i[v] ? front : exits_i & {EXITS{wants_i[v]}};
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
