// SPDX-License-Identifier: MIT OR Apache-2.0
// The sending end of a link: marks the crossbar's flit valid, and keeps each VC's credits.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_link_driver #(
    parameter VCS       = 2,
    parameter DEPTH     = 4,
    parameter WIDTH     = 40,
    parameter TAIL_BITS = 1    // with 2, `closed_i` has the marks in its upper half
) (
    input  wire                           clk,
    input  wire                           rst,
    output wire [                VCS-1:0] credit_o,
    input  wire [                VCS-1:0] send_i,    // one-hot, or zero
    input  wire [      TAIL_BITS*VCS-1:0] closed_i,  // the last flit sent on the VC ended its packet
    input  wire [              WIDTH-1:0] flit_i,    // this and closed_i follow send_i by a cycle
    output wire [VCS+TAIL_BITS+WIDTH-1:0] link_o,
    input  wire [                VCS-1:0] refund_i   // the credits that return
);

  reg  [      VCS-1:0] valid_q;
  wire [TAIL_BITS-1:0] last;

  always @(posedge clk) valid_q <= rst ? {VCS{1'b0}} : send_i;

  assign link_o = {valid_q, last, flit_i};

  genvar t, v;
  generate
    for (t = 0; t < TAIL_BITS; t = t + 1) begin : tail
      assign last[t] = VCS == 1 ? closed_i[t] : |(closed_i[t*VCS+:VCS] & valid_q);
    end

    for (v = 0; v < VCS; v = v + 1) begin : vc
      flitwise_credit_counter #(.DEPTH(DEPTH)) counter (
          .clk     (clk),
          .rst     (rst),
          .spend_i (send_i[v]),
          .refund_i(refund_i[v]),
          .credit_o(credit_o[v])
      );
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
