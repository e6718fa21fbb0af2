// SPDX-License-Identifier: MIT OR Apache-2.0
// Allocates several candidate VCs among LANES input VCs: a packet takes any that is free.
// One is granted in each cycle, and stays parked with its owner until another input VC needs it. A head
// that finds its VC full moves to an idle one, and so passes the packets that wait there.
// The ports mean what they do on the plain arbiter. Costs LANES * VCS flip-flops.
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

  localparam [LANES-1:0] FIRST_LANE = 1;
  localparam [VCS-1:0] FIRST_VC = 1;

  reg  [    LANES-1:0] lane_pointer_q;
  reg  [      VCS-1:0] vc_pointer_q;
  wire [VCS*LANES-1:0] owners;
  wire [      VCS-1:0] free;
  wire [      VCS-1:0] idle;     // free without sending, and with a credit
  wire [      VCS-1:0] blocked;  // its owner has a head for it, and it has no credit
  wire [    LANES-1:0] next_lane;
  wire [      VCS-1:0] next_vc;
  reg  [      VCS-1:0] first_idle, first_blocked;
  reg  [    LANES-1:0] owning, connected, credited, mover;
  wire [    LANES-1:0] waiting = wants_i & ~owning;
  // A move takes no part in the round, so that it stays off that long path.
  wire                 moves   = !(|waiting) && |idle && |blocked;
  integer i;

  always @* begin
    {owning, connected, credited} = 0;
    for (i = 0; i < VCS; i = i + 1) begin
      owning    = owning | owners[i*LANES+:LANES];
      connected = connected | (owners[i*LANES+:LANES] & {LANES{vc_turn_i[i]}});
      credited  = credited | (owners[i*LANES+:LANES] & {LANES{vc_turn_i[i] && credit_i[i]}});
    end
  end

  always @* begin
    {first_idle, first_blocked, mover} = 0;
    for (i = VCS - 1; i >= 0; i = i - 1) begin
      if (idle[i]) first_idle = FIRST_VC << i;
      if (blocked[i]) {first_blocked, mover} = {FIRST_VC << i, owners[i*LANES+:LANES]};
    end
  end

  flitwise_round_robin #(.N(LANES)) lane_order (
      .request_i(waiting),
      .pointer_i(lane_pointer_q),
      .pick_o   (next_lane)
  );

  flitwise_round_robin #(.N(VCS)) vc_order (
      .request_i(free),
      .pointer_i(vc_pointer_q),
      .pick_o   (next_vc)
  );

  assign connect_o = connected;
  assign offer_o   = credited & request_i;

  always @(posedge clk) begin
    if (rst) begin
      lane_pointer_q <= FIRST_LANE;
      vc_pointer_q   <= FIRST_VC;
    end else if (|waiting && |free) begin
      lane_pointer_q <= next_lane;
      vc_pointer_q   <= next_vc;
    end
  end

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg [LANES-1:0] owner_q;  // one-hot; zero until the VC is first given out
      reg             closed_q;

      wire owner_asks  = |(request_i & owner_q);
      wire owner_last  = |(last_i & owner_q);
      wire may_send    = vc_turn_i[v] && credit_i[v];
      wire tail        = send_o[v] && owner_last;
      wire given       = next_vc[v] && |waiting;
      wire joined      = first_idle[v] && moves;
      wire left        = first_blocked[v] && moves;
      wire takes_mover = !(|waiting) && !blocked[v];

      assign owners[v*LANES+:LANES] = owner_q;
      assign free[v]     = tail || (closed_q && !owner_asks);
      assign idle[v]     = closed_q && !owner_asks && credit_i[v];
      assign blocked[v]  = closed_q && owner_asks && !credit_i[v];
      assign send_o[v]   = may_send && |(owner_q & request_i & lane_turn_i);
      assign hold_o[v]   = may_send && owner_asks && !tail;
      assign wanted_o[v] = (|(wants_i & owner_q) && !left) || given || joined;
      assign closed_o[v] = closed_q;

      always @(posedge clk) begin
        if (rst) owner_q <= {LANES{1'b0}};
        else if (given || joined || left) owner_q <= next_lane | (mover & {LANES{takes_mover}});

        if (rst) closed_q <= 1'b1;
        else if (send_o[v]) closed_q <= owner_last;
      end
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
