// SPDX-License-Identifier: MIT OR Apache-2.0
// Allocates several candidate VCs among LANES input VCs, going round: a packet takes any that is free.
// The ports mean what they do on the plain arbiter.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_pool_arbiter #(
    parameter LANES = 4,
    parameter VCS   = 2
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [LANES-1:0] request_i,
    input  wire [LANES-1:0] wants_i,
    input  wire [LANES-1:0] last_i,
    input  wire [LANES-1:0] lane_turn_i,
    input  wire [  VCS-1:0] vc_turn_i,
    input  wire [  VCS-1:0] credit_i,
    output wire [LANES-1:0] connect_o,
    output wire [LANES-1:0] offer_o,
    output wire [  VCS-1:0] send_o,
    output wire [  VCS-1:0] hold_o,
    output wire [  VCS-1:0] wanted_o,
    output wire [  VCS-1:0] closed_o
);

  wire [    LANES-1:0] waiting, winner;
  wire [VCS*LANES-1:0] unused_owners;
  wire                 free;

  flitwise_round_robin_arbiter #(.N(LANES)) order (
      .clk      (clk),
      .rst      (rst),
      .request_i(waiting),
      .accept_i (free && |waiting),
      .grant_o  (winner)
  );

  flitwise_parked_vcs #(.INPUT_VCS(LANES), .VCS(VCS)) vcs (
      .clk           (clk),
      .rst           (rst),
      .request_i     (request_i),
      .lookahead_i   (wants_i),
      .last_i        (last_i),
      .yields_i      ({LANES{1'b1}}),
      .input_grant_i (lane_turn_i),
      .output_grant_i(vc_turn_i),
      .credit_i      (credit_i),
      .kept_i        ({VCS{1'b0}}),
      .waiting_o     (waiting),
      .winner_i      (winner),
      .free_o        (free),
      .owners_o      (unused_owners),
      .connect_o     (connect_o),
      .offer_o       (offer_o),
      .send_o        (send_o),
      .hold_o        (hold_o),
      .wanted_o      (wanted_o),
      .idle_o        (closed_o)
  );

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
