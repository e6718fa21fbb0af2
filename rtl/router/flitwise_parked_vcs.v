// SPDX-License-Identifier: MIT OR Apache-2.0
// The state of some candidate VCs whose grants stay parked. In each cycle it gives one that is free
// to the input VC that an arbiter picks among those that wait. A head that finds its VC full moves to a
// spare one, and so passes the packets that wait there. Costs INPUT_VCS * VCS flip-flops.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_parked_vcs #(
    parameter INPUT_VCS = 4,
    parameter VCS       = 2
) (
    input  wire                     clk,
    input  wire                     rst,
    input  wire [    INPUT_VCS-1:0] request_i,
    input  wire [    INPUT_VCS-1:0] lookahead_i,
    input  wire [    INPUT_VCS-1:0] last_i,
    input  wire [    INPUT_VCS-1:0] yields_i,        // the front flit, if it is a tail, frees its VC
    input  wire [    INPUT_VCS-1:0] input_grant_i,   // the input VC has its input of the switch
    input  wire [          VCS-1:0] output_grant_i,  // the VC has the output of the switch
    input  wire [          VCS-1:0] credit_i,
    input  wire [          VCS-1:0] kept_i,          // the VC stays with an owner that does not ask
    // To and from the arbiter
    output wire [    INPUT_VCS-1:0] waiting_o,
    input  wire [    INPUT_VCS-1:0] winner_i,        // one of those, if there are any
    output wire                     free_o,          // the winner gets a VC
    output wire [VCS*INPUT_VCS-1:0] owners_o,
    // As on the plain arbiter
    output reg  [    INPUT_VCS-1:0] connect_o,
    output wire [    INPUT_VCS-1:0] offer_o,
    output wire [          VCS-1:0] send_o,
    output wire [          VCS-1:0] hold_o,
    output wire [          VCS-1:0] wanted_o,
    output wire [          VCS-1:0] idle_o
);

  localparam [INPUT_VCS-1:0] FIRST_OWNER = VCS == 1 ? 1 : 0;
  localparam [VCS-1:0] FIRST_VC = 1;

  wire [      VCS-1:0] free, next_vc;
  wire [      VCS-1:0] spare;    // free without sending, and with a credit
  wire [      VCS-1:0] blocked;  // its owner has a head for it, and it has no credit
  wire [      VCS-1:0] may_send = output_grant_i & credit_i;
  reg  [      VCS-1:0] first_spare, first_blocked;
  reg  [INPUT_VCS-1:0] owner, owning, credited, mover;
  integer i;

  // A move takes no part in the round, so that it stays off that long path.
  wire is_wanted = |waiting_o;
  wire moves     = VCS > 1 && !is_wanted && |spare && |blocked;

  always @* begin
    {owning, connect_o, credited} = 0;
    for (i = 0; i < VCS; i = i + 1) begin
      owner     = owners_o[i*INPUT_VCS+:INPUT_VCS];
      owning    = owning | owner;
      connect_o = connect_o | (owner & {INPUT_VCS{output_grant_i[i]}});
      credited  = credited | (owner & {INPUT_VCS{may_send[i]}});
    end
  end

  always @* begin
    {first_spare, first_blocked, mover} = 0;
    for (i = VCS - 1; i >= 0 && VCS > 1; i = i - 1) begin
      if (spare[i]) first_spare = FIRST_VC << i;
      if (blocked[i]) {first_blocked, mover} = {FIRST_VC << i, owners_o[i*INPUT_VCS+:INPUT_VCS]};
    end
  end

  flitwise_round_robin_arbiter #(.N(VCS)) vc_arbiter (
      .clk      (clk),
      .rst      (rst),
      .request_i(free),
      .accept_i (is_wanted && free_o),
      .grant_o  (next_vc)
  );

  assign waiting_o = lookahead_i & ~owning;
  assign free_o    = |free;
  assign offer_o   = credited & request_i;

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg [INPUT_VCS-1:0] owner_q;  // one-hot; among several, zero until the VC is first given out
      reg                 idle_q;

      wire owner_asks  = |(request_i & owner_q);
      wire owner_last  = |(last_i & owner_q);
      wire tail        = send_o[v] && owner_last;
      wire is_unused   = idle_q && !owner_asks && !kept_i[v];
      wire given       = next_vc[v] && is_wanted;
      wire joined      = first_spare[v] && moves;
      wire left        = first_blocked[v] && moves;
      wire takes_mover = !is_wanted && !blocked[v];

      assign owners_o[v*INPUT_VCS+:INPUT_VCS] = owner_q;

      assign free[v]     = (tail && |(yields_i & owner_q)) || is_unused;
      assign spare[v]    = is_unused && credit_i[v];
      assign blocked[v]  = idle_q && owner_asks && !credit_i[v];
      assign send_o[v]   = may_send[v] && |(owner_q & request_i & input_grant_i);
      assign hold_o[v]   = may_send[v] && owner_asks && !tail;
      assign wanted_o[v] = (|(lookahead_i & owner_q) && !left) || given || joined;
      assign idle_o[v]   = idle_q;

      always @(posedge clk) begin
        if (rst) owner_q <= FIRST_OWNER;
        else if (given || joined || left) owner_q <= winner_i | (mover & {INPUT_VCS{takes_mover}});

        if (rst) idle_q <= 1'b1;
        else if (send_o[v]) idle_q <= owner_last;
      end
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
