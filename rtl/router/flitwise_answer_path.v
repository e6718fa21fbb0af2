// SPDX-License-Identifier: MIT OR Apache-2.0
// Passes the answer to a head back to the lane that sent it. The VC is given to no other until then.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_answer_path #(
    parameter LANES = 4,
    parameter VCS   = 2,
    parameter BITS  = 1   // of an answer, which is one-hot
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire [ VCS*LANES-1:0] owners_i,
    input  wire [       VCS-1:0] head_i,      // the VC sends one
    input  wire [  VCS*BITS-1:0] answer_i,
    output wire [       VCS-1:0] awaiting_o,
    output reg  [LANES*BITS-1:0] answers_o
);

  reg  [      VCS-1:0] awaiting_q;
  reg  [VCS*LANES-1:0] callers_q;  // the owners, kept after the tail has gone
  wire [VCS*LANES-1:0] callers;
  wire [      VCS-1:0] answered;
  integer i, l;

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      assign callers[v*LANES+:LANES] = awaiting_q[v] ? callers_q[v*LANES+:LANES] : owners_i[v*LANES+:LANES];
      assign answered[v] = |answer_i[v*BITS+:BITS];
    end
  endgenerate

  always @* begin
    answers_o = 0;
    for (l = 0; l < LANES; l = l + 1) begin
      for (i = 0; i < VCS; i = i + 1) begin
        answers_o[l*BITS+:BITS] = answers_o[l*BITS+:BITS] | (answer_i[i*BITS+:BITS] & {BITS{callers[i*LANES+l]}});
      end
    end
  end

  always @(posedge clk) begin
    awaiting_q <= rst ? {VCS{1'b0}} : (awaiting_q | head_i) & ~answered;
    callers_q  <= callers;
  end

  assign awaiting_o = awaiting_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
