// SPDX-License-Identifier: MIT OR Apache-2.0
// Shares a pool of output VCs among lanes that may each ask for several pools. It bids its lowest
// free VC to the lane that its order has picked, which holds it from the next cycle to its tail, if
// it accepts. The other ports mean what they do on the plain arbiter.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_claim_arbiter #(
    parameter LANES = 4,
    parameter VCS   = 2
) (
    input  wire                 clk,
    input  wire                 rst,
    input  wire [    LANES-1:0] filled_i,     // the lane has a front flit
    input  wire [    LANES-1:0] coming_i,     // the same, or it will in the next cycle
    input  wire [    LANES-1:0] last_i,
    input  wire [    LANES-1:0] lane_turn_i,
    input  wire [      VCS-1:0] vc_turn_i,
    input  wire [      VCS-1:0] credit_i,
    input  wire [      VCS-1:0] room_i,       // the VC may take a head
    input  wire [    LANES-1:0] pick_i,       // one-hot, or zero
    output wire [    LANES-1:0] bid_o,
    output wire [      VCS-1:0] free_o,
    output wire                 ample_o,      // two or more are free
    input  wire                 accept_i,
    output wire [VCS*LANES-1:0] owners_o,
    output reg  [    LANES-1:0] owning_o,
    output reg  [    LANES-1:0] connect_o,
    output reg  [    LANES-1:0] offer_o,
    output wire [      VCS-1:0] send_o,
    output wire [      VCS-1:0] hold_o,
    output wire [      VCS-1:0] wanted_o,
    output wire [      VCS-1:0] closed_o
);

  wire [VCS-1:0] first_free;
  integer i;

  flitwise_lowest #(.N(VCS)) vc_order (.bits_i(free_o), .lowest_o(first_free));

  assign bid_o   = pick_i & {LANES{|free_o}};
  assign ample_o = |(free_o & ~first_free);

  always @* begin
    {owning_o, connect_o, offer_o} = 0;
    for (i = 0; i < VCS; i = i + 1) begin
      owning_o  = owning_o | owners_o[i*LANES+:LANES];
      connect_o = connect_o | (owners_o[i*LANES+:LANES] & {LANES{vc_turn_i[i]}});
      offer_o   = offer_o | (owners_o[i*LANES+:LANES] & filled_i & {LANES{vc_turn_i[i] && credit_i[i]}});
    end
  end

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg [LANES-1:0] owner_q;  // one-hot, or zero
      reg             owned_q, closed_q;

      wire may_send   = vc_turn_i[v] && credit_i[v];
      wire owner_last = |(last_i & owner_q);
      wire tail       = send_o[v] && owner_last;
      wire given      = first_free[v] && accept_i;

      assign owners_o[v*LANES+:LANES] = owner_q;
      assign free_o[v]   = !owned_q && room_i[v];
      assign send_o[v]   = may_send && |(owner_q & filled_i & lane_turn_i);
      assign hold_o[v]   = may_send && |(owner_q & filled_i) && !tail;
      assign wanted_o[v] = |(owner_q & coming_i) || given;
      assign closed_o[v] = closed_q;

      always @(posedge clk) begin
        if (rst || tail) {owned_q, owner_q} <= 0;
        else if (given) {owned_q, owner_q} <= {1'b1, pick_i};

        if (rst) closed_q <= 1'b1;
        else if (send_o[v]) closed_q <= owner_last;
      end
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
