// SPDX-License-Identifier: MIT OR Apache-2.0
// Allocates candidate VCs a round at a time, where the packets for one receiver can take several VCs of a
// link. The ports mean what they do on the plain arbiter with marks.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_fair_pool_arbiter #(
    parameter                   LANES  = 4,
    parameter                   VCS    = 2,
    parameter                   FEEDS  = 4,  // these two are those of the sender-fair arbiter
    parameter [16*FEEDS+16-1:0] FIRSTS = 80'h0004_0003_0002_0001_0000
) (
    input  wire               clk,
    input  wire               rst,
    input  wire [  LANES-1:0] request_i,
    input  wire [  LANES-1:0] wants_i,
    input  wire [2*LANES-1:0] last_i,
    input  wire [  LANES-1:0] departs_i,  // the front flit shows that no VC need wait for the input VC
    input  wire [  LANES-1:0] lane_turn_i,
    input  wire [    VCS-1:0] vc_turn_i,
    input  wire [    VCS-1:0] credit_i,
    output wire [  LANES-1:0] connect_o,
    output wire [  LANES-1:0] offer_o,
    output wire [    VCS-1:0] send_o,
    output wire [    VCS-1:0] hold_o,
    output wire [    VCS-1:0] wanted_o,
    output wire [  2*VCS-1:0] closed_o
);

  wire [    LANES-1:0] last = last_i[0+:LANES], mark = last_i[LANES+:LANES];
  wire [    LANES-1:0] goes_on = offer_o & lane_turn_i & last & ~mark;
  wire [    LANES-1:0] waiting, winner, shared;
  wire [VCS*LANES-1:0] owners;
  wire [      VCS-1:0] kept, idle, has_shown;
  wire                 free;

  flitwise_sender_fair_arbiter #(.N(LANES), .VCS(VCS), .FEEDS(FEEDS), .FIRSTS(FIRSTS)) order (
      .clk      (clk),
      .rst      (rst),
      .request_i(waiting),
      .goes_on_i(goes_on & shared),
      .accept_i (free && |waiting),
      .grant_o  (winner),
      .shared_o (shared),
      .free_i   (free),
      .send_i   (send_o),
      .idle_i   (idle),
      .mark_o   (closed_o[VCS+:VCS])
  );

  flitwise_parked_vcs #(.INPUT_VCS(LANES), .VCS(VCS)) vcs (
      .clk           (clk),
      .rst           (rst),
      .request_i     (request_i),
      .lookahead_i   (wants_i),
      .last_i        (last),
      .yields_i      (mark | shared),
      .input_grant_i (lane_turn_i),
      .output_grant_i(vc_turn_i),
      .credit_i      (credit_i),
      .kept_i        (kept),
      .waiting_o     (waiting),
      .winner_i      (winner),
      .free_o        (free),
      .owners_o      (owners),
      .connect_o     (connect_o),
      .offer_o       (offer_o),
      .send_o        (send_o),
      .hold_o        (hold_o),
      .wanted_o      (wanted_o),
      .idle_o        (idle)
  );

  flitwise_round_grace #(.VCS(VCS)) grace (
      .clk    (clk),
      .rst    (rst),
      .start_i(send_o & {VCS{|(goes_on & ~shared)}}),
      .stop_i (has_shown),
      .kept_o (kept)
  );

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      assign has_shown[v] = |(owners[v*LANES+:LANES] & (request_i | departs_i));
    end
  endgenerate

  assign closed_o[0+:VCS] = idle;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
