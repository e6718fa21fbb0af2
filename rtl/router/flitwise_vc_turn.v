// SPDX-License-Identifier: MIT OR Apache-2.0
// The switch arbiter of one port. Its grant, `turn_o`, says which VC may move a flit. It is a register,
// so it is decided a cycle ahead: it stays while it is held, and otherwise goes round to another VC
// that waits.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_vc_turn #(
    parameter VCS = 2  // two or more
) (
    input  wire           clk,
    input  wire           rst,
    input  wire           hold_i,
    input  wire [VCS-1:0] waiting_i,
    input  wire [VCS-1:0] preferred_i,  // those of the waiting VCs that come before the rest
    output wire [VCS-1:0] turn_o        // one-hot
);

  localparam [VCS-1:0] FIRST_VC = 1;

  reg  [VCS-1:0] turn_q;
  wire [VCS-1:0] next_turn;
  wire [VCS-1:0] waiting   = waiting_i & ~turn_q;
  wire [VCS-1:0] preferred = preferred_i & ~turn_q;
  wire           moves     = !hold_i && |waiting;

  generate
    if (VCS == 2) begin : few
      wire unused = |preferred;
      assign next_turn = ~turn_q;
    end else begin : many
      flitwise_round_robin #(.N(VCS)) order (
          .request_i(|preferred ? preferred : waiting),
          .pointer_i(turn_q),
          .pick_o   (next_turn)
      );
    end
  endgenerate

  // Gates, since synthesis would make a multiplexer an enable, which is slower to reach.
  always @(posedge clk) begin
    if (rst) turn_q <= FIRST_VC;
    else turn_q <= (next_turn & {VCS{moves}}) | (turn_q & {VCS{!moves}});
  end

  assign turn_o = turn_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
