// SPDX-License-Identifier: MIT OR Apache-2.0
// Shares a pool of output VCs among the input lanes: a packet takes any free VC.
// One lane gets a VC in each cycle, and keeps it after its tail until another lane needs it.
// The ports mean what they do on the plain arbiter. Costs a flip-flop for each lane and VC.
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
  wire [    LANES-1:0] next_lane;
  wire [      VCS-1:0] next_vc;
  reg  [    LANES-1:0] owning, connected, credited;
  wire [    LANES-1:0] waiting = wants_i & ~owning;
  integer i;

  always @* begin
    {owning, connected, credited} = 0;
    for (i = 0; i < VCS; i = i + 1) begin
      owning    = owning | owners[i*LANES+:LANES];
      connected = connected | (owners[i*LANES+:LANES] & {LANES{vc_turn_i[i]}});
      credited  = credited | (owners[i*LANES+:LANES] & {LANES{vc_turn_i[i] && credit_i[i]}});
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

      wire owner_asks = |(request_i & owner_q);
      wire owner_last = |(last_i & owner_q);
      wire may_send   = vc_turn_i[v] && credit_i[v];
      wire tail       = send_o[v] && owner_last;
      wire given      = next_vc[v] && |waiting;

      assign owners[v*LANES+:LANES] = owner_q;
      assign free[v]     = tail || (closed_q && !owner_asks);
      assign send_o[v]   = may_send && |(owner_q & request_i & lane_turn_i);
      assign hold_o[v]   = may_send && owner_asks && !tail;
      assign wanted_o[v] = |(wants_i & owner_q) || given;
      assign closed_o[v] = closed_q;

      always @(posedge clk) begin
        if (rst) owner_q <= {LANES{1'b0}};
        else if (given) owner_q <= next_lane;

        if (rst) closed_q <= 1'b1;
        else if (send_o[v]) closed_q <= owner_last;
      end
    end
  endgenerate

endmodule
