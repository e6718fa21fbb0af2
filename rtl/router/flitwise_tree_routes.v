// SPDX-License-Identifier: MIT OR Apache-2.0
// Gives a flit for a group the routes of its tree, in place of the route unit's. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_tree_routes #(
    parameter VCS         = 2,
    parameter ROUTES      = 4,
    parameter INDEX_BITS  = 1,
    parameter STRIDE_BITS = 3   // an entry has each VC's routes, and is padded to 2 to this power
) (
    input  wire [(1<<(INDEX_BITS+STRIDE_BITS))-1:0] trees_i,
    input  wire [                   INDEX_BITS-1:0] index_i,
    input  wire                                     is_group_i,
    input  wire [                          VCS-1:0] vc_i,  // one-hot
    input  wire [                       ROUTES-1:0] route_i,
    output reg  [                       ROUTES-1:0] routes_o
);

  wire [VCS*ROUTES-1:0] entry = trees_i[{index_i, {STRIDE_BITS{1'b0}}}+:VCS*ROUTES];
  integer v;

  always @* begin
    routes_o = route_i & {ROUTES{!is_group_i}};
    for (v = 0; v < VCS; v = v + 1) begin
      routes_o = routes_o | (entry[v*ROUTES+:ROUTES] & {ROUTES{is_group_i && (VCS == 1 || vc_i[v])}});
    end
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
