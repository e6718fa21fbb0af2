// SPDX-License-Identifier: MIT OR Apache-2.0
// The properties of the arbiters that hold grants, from their ports alone.
module formal_grants #(
    parameter ALONE = 0,
    parameter LANES = 1,
    parameter VCS   = 1
) (
    input wire                 clk,
    input wire                 rst,
    input wire [    LANES-1:0] request_i,
    input wire [    LANES-1:0] wants_i,
    input wire [    LANES-1:0] last_i,
    input wire [    LANES-1:0] mark_i,
    input wire [    LANES-1:0] lane_turn_i,
    input wire [      VCS-1:0] vc_turn_i,
    input wire [      VCS-1:0] credit_i,
    input wire [    LANES-1:0] connect_i,
    input wire [    LANES-1:0] offer_i,
    input wire [      VCS-1:0] send_i,
    input wire [      VCS-1:0] closed_i,
    input wire [VCS*LANES-1:0] owners_i  // for the lemmas
);

  wire [LANES-1:0] sending = offer_i & lane_turn_i;

  `GIVEN(one_hot_turn, $onehot0(vc_turn_i))
  `GIVEN(served_request_is_wanted, (request_i & ~wants_i) == 0)
  `GIVEN(unmixed_mark, (request_i & mark_i & ~last_i) == 0)
  `HOLDS(one_hot_grant, $onehot0(connect_i) && (offer_i & ~(connect_i & request_i)) == 0)
  `HOLDS(one_hot_send, send_i == (sending != 0 ? vc_turn_i : 0) && (vc_turn_i != 0 || connect_i == 0))
  `HOLDS(no_overflow_credit, (send_i & ~credit_i) == 0)

  for (genvar v = 0; v < VCS; v++) begin : vc
    reg [LANES-1:0] open_q;  // the input VC whose packet is open, if there is one
    reg             was_contended_q;

    always @(posedge clk) begin
      if (rst) open_q <= 0;
      else if (send_i[v]) open_q <= sending & ~last_i;
      was_contended_q <= !rst && open_q != 0 && (LANES == 1 || (request_i & ~open_q) != 0);
    end

    `HOLDS(unmixed_vc, !send_i[v] || open_q == 0 || sending == open_q)
    `HOLDS(unmixed_lane, send_i[v] || (sending & open_q) == 0)
    `HOLDS(unmixed_closed, closed_i[v] == (open_q == 0))
    if (v < LANES && (v > 0 || VCS == 1)) begin : used
      `OCCURS(packet_goes_on_under_contention, was_contended_q && open_q != 0 && send_i[v])
    end
`ifdef LEMMAS
    wire [LANES-1:0] owner = owners_i[v*LANES+:LANES];

    `LEMMA($onehot0(owner) && (open_q == 0 || open_q == owner))
    for (genvar other = 0; other < v; other++) begin : below
      `LEMMA((owner & owners_i[other*LANES+:LANES]) == 0)
    end
`endif
  end

  `OCCURS(tail_is_sent, (sending & last_i) != 0)

endmodule
