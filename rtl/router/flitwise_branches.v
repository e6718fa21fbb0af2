// SPDX-License-Identifier: MIT OR Apache-2.0
// Gives a flit for a group the exits of its tree, in place of the route unit's. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_branches #(
    parameter VCS         = 2,
    parameter EXITS       = 4,
    parameter INDEX_BITS  = 1,
    parameter STRIDE_BITS = 3   // an entry has each lane's exits, and is padded to 2 to this power
) (
    input  wire [(1<<(INDEX_BITS+STRIDE_BITS))-1:0] trees_i,
    input  wire [                   INDEX_BITS-1:0] index_i,
    input  wire                                     is_group_i,
    input  wire [                          VCS-1:0] lane_i,      // one-hot
    input  wire [                        EXITS-1:0] exit_i,
    output reg  [                        EXITS-1:0] exits_o
);

  wire [VCS*EXITS-1:0] entry = trees_i[{index_i, {STRIDE_BITS{1'b0}}}+:VCS*EXITS];
  integer v;

  always @* begin
    exits_o = exit_i & {EXITS{!is_group_i}};
    for (v = 0; v < VCS; v = v + 1) begin
      exits_o = exits_o | (entry[v*EXITS+:EXITS] & {EXITS{is_group_i && (VCS == 1 || lane_i[v])}});
    end
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
