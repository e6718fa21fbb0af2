// SPDX-License-Identifier: MIT OR Apache-2.0
// Passes a head's acknowledgement back to the input VC that sent it. The output VC is given to no
// other until then.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_ack_path #(
    parameter INPUT_VCS = 4,
    parameter VCS       = 2,
    parameter BITS      = 1   // of an acknowledgement, which is one-hot
) (
    input  wire                      clk,
    input  wire                      rst,
    input  wire [ VCS*INPUT_VCS-1:0] owners_i,
    input  wire [           VCS-1:0] head_i,  // the VC sends one
    input  wire [      VCS*BITS-1:0] ack_i,
    output wire [           VCS-1:0] awaiting_o,
    output reg  [INPUT_VCS*BITS-1:0] acks_o
);

  reg  [          VCS-1:0] awaiting_q;
  reg  [VCS*INPUT_VCS-1:0] callers_q;  // the owners, kept after the tail has gone
  wire [VCS*INPUT_VCS-1:0] callers;
  wire [          VCS-1:0] acknowledged;
  integer i, l;

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      assign callers[v*INPUT_VCS+:INPUT_VCS] =
          awaiting_q[v] ? callers_q[v*INPUT_VCS+:INPUT_VCS] : owners_i[v*INPUT_VCS+:INPUT_VCS];
      assign acknowledged[v] = |ack_i[v*BITS+:BITS];
    end
  endgenerate

  always @* begin
    acks_o = 0;
    for (l = 0; l < INPUT_VCS; l = l + 1) begin
      for (i = 0; i < VCS; i = i + 1) begin
        acks_o[l*BITS+:BITS] = acks_o[l*BITS+:BITS] | (ack_i[i*BITS+:BITS] & {BITS{callers[i*INPUT_VCS+l]}});
      end
    end
  end

  always @(posedge clk) begin
    awaiting_q <= rst ? {VCS{1'b0}} : (awaiting_q | head_i) & ~acknowledged;
    callers_q  <= callers;
  end

  assign awaiting_o = awaiting_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
