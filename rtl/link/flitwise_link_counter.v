// SPDX-License-Identifier: MIT OR Apache-2.0
// Counts a link's flits and its stalled cycles. Both counts wrap round.
// Costs two adders and 2 * BITS + 1 flip-flops.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_link_counter #(
    parameter BITS = 32
) (
    input  wire            clk,
    input  wire            rst,
    input  wire            stalled_i,  // a flit waits for the link, and none is sent; late
    input  wire            valid_i,    // a flit was sent in the last cycle
    output wire [BITS-1:0] flits_o,
    output wire [BITS-1:0] stalls_o
);

  reg            stalled_q;
  reg [BITS-1:0] flits_q, stalls_q;

  always @(posedge clk) begin
    stalled_q <= stalled_i && !rst;

    if (rst) flits_q <= {BITS{1'b0}};
    else if (valid_i) flits_q <= flits_q + 1'b1;

    if (rst) stalls_q <= {BITS{1'b0}};
    else if (stalled_q) stalls_q <= stalls_q + 1'b1;
  end

  assign flits_o  = flits_q;
  assign stalls_o = stalls_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
