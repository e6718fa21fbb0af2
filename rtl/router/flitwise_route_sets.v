// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps a set of routes for each flit of an input buffer, which can itself keep only one.
// Costs VCS * DEPTH * ROUTES bits of memory.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_route_sets #(
    parameter VCS    = 2,
    parameter DEPTH  = 4,
    parameter ROUTES = 4
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire [       VCS-1:0] valid_i,
    input  wire [    ROUTES-1:0] routes_i,
    input  wire [       VCS-1:0] pop_i,
    input  wire [       VCS-1:0] request_i,  // this and lookahead_i are those of a buffer with one route
    input  wire [       VCS-1:0] lookahead_i,
    output wire [VCS*ROUTES-1:0] request_o,
    output wire [VCS*ROUTES-1:0] lookahead_o
);

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      wire [ROUTES-1:0] front;
      wire              unused_full, unused_empty;

      flitwise_fifo #(.WIDTH(ROUTES), .DEPTH(DEPTH)) sets (
          .clk    (clk),
          .rst    (rst),
          .push_i (valid_i[v]),
          .word_i (routes_i),
          .full_o (unused_full),
          .pop_i  (pop_i[v]),
          .word_o (front),
          .empty_o(unused_empty)
      );

      assign request_o[v*ROUTES+:ROUTES]   = front & {ROUTES{request_i[v]}};
      assign lookahead_o[v*ROUTES+:ROUTES] = request_i[v] ? front : routes_i & {ROUTES{lookahead_i[v]}};
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
