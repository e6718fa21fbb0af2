// SPDX-License-Identifier: MIT OR Apache-2.0
// Counts things that are under way, from none to MOST. Its user keeps it within that range.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_tally #(
    parameter MOST = 4
) (
    input  wire clk,
    input  wire rst,
    input  wire up_i,
    input  wire down_i,
    output wire none_o,  // straight from a flip-flop
    output wire all_o
);

  localparam BITS = $clog2(MOST + 1);
  localparam integer ALL = MOST;

  reg  [BITS-1:0] count_q;
  reg             none_q;
  wire [BITS-1:0] toggles;

  // Gates in place of an adder: a carry chain costs more than a few bits are worth.
  assign toggles[0] = 1'b1;

  genvar b;
  generate
    for (b = 1; b < BITS; b = b + 1) begin : carry
      assign toggles[b] = count_q[b-1:0] == {b{up_i}};
    end
  endgenerate

  always @(posedge clk) begin
    if (rst) {none_q, count_q} <= {1'b1, {BITS{1'b0}}};
    else if (up_i != down_i) {none_q, count_q} <= {down_i && count_q == 1, count_q ^ toggles};
  end

  assign none_o = none_q;
  assign all_o  = count_q == ALL[BITS-1:0];

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
