// SPDX-License-Identifier: MIT OR Apache-2.0
// Store-and-forward: hides each VC's front from the allocator until its packet is whole.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_store_and_forward #(
    parameter VCS    = 2,
    parameter DEPTH  = 4,
    parameter ROUTES = 4
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire [       VCS-1:0] arrives_i,  // a tail does
    input  wire [       VCS-1:0] leaves_i,
    input  wire [VCS*ROUTES-1:0] request_i,
    input  wire [VCS*ROUTES-1:0] lookahead_i,
    output wire [VCS*ROUTES-1:0] request_o,
    output wire [VCS*ROUTES-1:0] lookahead_o
);

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      wire no_tail, unused_all;

      flitwise_tally #(.MOST(DEPTH)) tails (
          .clk   (clk),
          .rst   (rst),
          .up_i  (arrives_i[v]),
          .down_i(leaves_i[v]),
          .none_o(no_tail),
          .all_o (unused_all)
      );

      wire is_heard = !no_tail || (VCS > 1 && arrives_i[v]);

      assign request_o[v*ROUTES+:ROUTES]   = request_i[v*ROUTES+:ROUTES] & {ROUTES{!no_tail}};
      assign lookahead_o[v*ROUTES+:ROUTES] = lookahead_i[v*ROUTES+:ROUTES] & {ROUTES{is_heard}};
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
