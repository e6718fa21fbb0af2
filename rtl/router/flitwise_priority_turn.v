// SPDX-License-Identifier: MIT OR Apache-2.0
// The switch arbiter of one port, where a higher traffic class goes first. Within a class it is the
// plain one. A preferred VC of a higher class takes the grant even in the middle of a packet.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_priority_turn #(
    parameter VCS       = 4,
    parameter CLASS_VCS = 2   // the VCs of one class; the highest class has the last ones
) (
    input  wire           clk,
    input  wire           rst,
    input  wire           hold_i,
    input  wire           sent_i,       // the VC that has the grant moves a flit
    input  wire [VCS-1:0] waiting_i,
    input  wire [VCS-1:0] preferred_i,  // those of the waiting VCs that could use the grant
    output wire [VCS-1:0] turn_o        // one-hot
);

  localparam [VCS-1:0] FIRST_VC = 1;

  reg  [VCS-1:0] turn_q;
  wire [VCS-1:0] preferred  = preferred_i & ~turn_q;
  wire [VCS-1:0] candidates = |preferred ? preferred : waiting_i & ~turn_q;
  wire [VCS-1:0] above, below;  // the VCs of the classes above and below that of the grant
  wire [VCS-1:0] highest;       // the candidates of the highest class that has any
  wire [VCS-1:0] next_turn;

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      localparam [VCS-1:0] LOWER  = ~({VCS{1'b1}} << (v / CLASS_VCS * CLASS_VCS));
      localparam [VCS-1:0] HIGHER = {VCS{1'b1}} << ((v / CLASS_VCS + 1) * CLASS_VCS);

      assign above[v]   = |(turn_q & LOWER);
      assign below[v]   = |(turn_q & HIGHER);
      assign highest[v] = candidates[v] && !(|(candidates & HIGHER));
    end
  endgenerate

  flitwise_round_robin #(.N(VCS)) order (
      .request_i(highest),
      .pointer_i(turn_q),
      .pick_o   (next_turn)
  );

  // After a tail the grant stays out of a lower class for a cycle, in case a head follows.
  wire moves = |(preferred & above) || (!hold_i && |(candidates & ~(below & {VCS{sent_i}})));

  always @(posedge clk) begin
    if (rst) turn_q <= FIRST_VC;
    else turn_q <= (next_turn & {VCS{moves}}) | (turn_q & {VCS{!moves}});
  end

  assign turn_o = turn_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
