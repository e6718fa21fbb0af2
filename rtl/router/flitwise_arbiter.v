// SPDX-License-Identifier: MIT OR Apache-2.0
// Allocates one output VC to one of LANES input VCs at a time, a whole packet at a time.
// The grant is its own round-robin pointer and stays parked with its owner while nobody else asks, so
// back-to-back packets pass without a gap. Costs a flip-flop for each input VC.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_arbiter #(
    parameter LANES = 4
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [LANES-1:0] request_i,    // the input VC's front flit is bound here
    input  wire [LANES-1:0] wants_i,      // the look-ahead request: now or next cycle; late
    input  wire [LANES-1:0] last_i,       // the front flit ends its packet
    input  wire [LANES-1:0] lane_turn_i,  // the input VC has its input's switch grant
    input  wire             vc_turn_i,    // this VC has the output's switch grant
    input  wire             credit_i,
    output wire [LANES-1:0] connect_o,    // the input VC that the crossbar should pass
    output wire [LANES-1:0] offer_o,      // the input VC sends if it has its input port
    output wire             send_o,
    output wire             hold_o,       // the VC keeps the output port for the next cycle
    output wire             wanted_o,     // the VC, if it sends nothing, has a flit next cycle
    output wire             closed_o      // the VC is idle: its last flit ended a packet
);

  localparam [LANES-1:0] FIRST_LANE = 1;

  // The grant is kept inverted, which is what clears the crossbar's legs.
  reg  [LANES-1:0] withheld_q;
  reg              closed_q;
  wire [LANES-1:0] grant, next_grant;

  generate
    if (LANES == 2) begin : two
      wire unused = withheld_q[1];
      assign grant = {withheld_q[0], !withheld_q[0]};
    end else begin : any
      assign grant = ~withheld_q;
    end
  endgenerate

  flitwise_round_robin #(.N(LANES)) order (
      .request_i(wants_i),
      .pointer_i(grant),
      .pick_o   (next_grant)
  );

  wire owner_asks = |(request_i & grant);
  wire owner_last = |(last_i & grant);
  wire tail       = send_o && owner_last;

  assign connect_o = grant & {LANES{vc_turn_i}};
  assign offer_o   = connect_o & request_i & {LANES{credit_i}};
  assign send_o    = vc_turn_i && credit_i && |(grant & request_i & lane_turn_i);
  assign hold_o    = |offer_o && !tail;
  assign wanted_o  = |(wants_i & (grant | {LANES{closed_q}}));
  assign closed_o  = closed_q;

  always @(posedge clk) begin
    if (rst || LANES == 1) withheld_q <= ~FIRST_LANE;
    else if (tail || (closed_q && !owner_asks && |wants_i)) withheld_q <= ~next_grant;

    if (rst) closed_q <= 1'b1;
    else if (send_o) closed_q <= owner_last;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
