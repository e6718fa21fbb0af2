// SPDX-License-Identifier: MIT OR Apache-2.0
// Goes round the feeds, and within each feed round its input VCs. A feed is the input VCs that one
// arbiter of the router before gives out, so it carries one sequence of rounds. A feed whose round goes
// on comes first. The arbiter also marks the ends of its own rounds.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_sender_fair_arbiter #(
    parameter                   N      = 4,
    parameter                   VCS    = 1,
    parameter                   FEEDS  = 4,
    parameter [16*FEEDS+16-1:0] FIRSTS = 80'h0004_0003_0002_0001_0000  // where each starts, then N
) (
    input  wire           clk,
    input  wire           rst,
    input  wire [  N-1:0] request_i,
    input  wire [  N-1:0] goes_on_i,  // one-hot, or zero: the input VC whose tail had no mark
    input  wire           accept_i,   // the grant is used
    output wire [  N-1:0] grant_o,    // one-hot, or zero
    output wire [  N-1:0] shared_o,   // the input VC's feed has a request
    // Of the output VCs
    input  wire           free_i,
    input  wire [VCS-1:0] send_i,
    input  wire [VCS-1:0] idle_i,
    output wire [VCS-1:0] mark_o
);

  localparam [FEEDS-1:0] FIRST_FEED = 1;

  reg  [FEEDS-1:0] pointer_q;
  wire [FEEDS-1:0] asks, goes_on, next;
  wire             stays  = |(asks & goes_on);
  wire [FEEDS-1:0] chosen = stays ? goes_on : next;

  flitwise_round_robin #(.N(FEEDS)) order (.request_i(asks), .pointer_i(pointer_q), .pick_o(next));

  always @(posedge clk) begin
    if (rst) pointer_q <= FIRST_FEED;
    else if (accept_i && !stays) pointer_q <= next;
  end

  genvar b;
  generate
    for (b = 0; b < FEEDS; b = b + 1) begin : feed
      localparam integer FIRST = {16'd0, FIRSTS[16*b+:16]};
      localparam integer SIZE = {16'd0, FIRSTS[16*b+16+:16]} - FIRST;
      localparam [SIZE-1:0] FIRST_VC = 1;

      reg  [SIZE-1:0] granted_q;
      wire [SIZE-1:0] pick;

      flitwise_round_robin #(.N(SIZE)) among (
          .request_i(request_i[FIRST+:SIZE]),
          .pointer_i(granted_q),
          .pick_o   (pick)
      );

      always @(posedge clk) begin
        if (rst) granted_q <= FIRST_VC;
        else if (accept_i && chosen[b]) granted_q <= pick;
      end

      assign asks[b]               = |request_i[FIRST+:SIZE];
      assign goes_on[b]            = |goes_on_i[FIRST+:SIZE];
      assign grant_o[FIRST+:SIZE]  = pick & {SIZE{chosen[b]}};
      assign shared_o[FIRST+:SIZE] = {SIZE{SIZE > 1 && asks[b]}};
    end
  endgenerate

  flitwise_round_marker #(.N(FEEDS), .VCS(VCS)) marker (
      .clk      (clk),
      .rst      (rst),
      .request_i(asks),
      .pointer_i(pointer_q),
      .free_i   (free_i && !stays),
      .send_i   (send_i),
      .idle_i   (idle_i),
      .mark_o   (mark_o)
  );

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
