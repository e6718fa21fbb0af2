// SPDX-License-Identifier: MIT OR Apache-2.0
// Allocates one output VC to one of LANES input VCs at a time, going round. The grant is its own
// pointer, and stays parked with its owner while nobody else asks, so back-to-back packets pass
// without a gap. An owner keeps it for a packet, or where tails have marks, for a round of them.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_arbiter #(
    parameter LANES     = 4,
    parameter TAIL_BITS = 1   // with 2, `last_i` and `closed_o` have the marks in their upper halves
) (
    input  wire                       clk,
    input  wire                       rst,
    input  wire [          LANES-1:0] request_i,    // the input VC's front flit is bound here
    input  wire [          LANES-1:0] wants_i,      // the look-ahead request: now or next cycle; late
    input  wire [TAIL_BITS*LANES-1:0] last_i,       // the front flit ends its packet
    input  wire [          LANES-1:0] lane_turn_i,  // the input VC has its input's switch grant
    input  wire                       vc_turn_i,    // this VC has the output's switch grant
    input  wire                       credit_i,
    output wire [          LANES-1:0] connect_o,    // the input VC that the crossbar should pass
    output wire [          LANES-1:0] offer_o,      // the input VC sends if it has its input port
    output wire                       send_o,
    output wire                       hold_o,       // the VC keeps the output port for the next cycle
    output wire                       wanted_o,     // the VC, if it sends nothing, has a flit next cycle
    output wire [      TAIL_BITS-1:0] closed_o      // the VC is idle: its last flit ended a packet
);

  localparam [LANES-1:0] FIRST_LANE = 1;

  reg              closed_q;
  wire [LANES-1:0] grant, next_grant;

  flitwise_round_robin #(.N(LANES)) order (
      .request_i(wants_i | grant),
      .pointer_i(grant),
      .pick_o   (next_grant)
  );

  wire owner_asks   = |(request_i & grant);
  wire owner_last   = |(last_i[0+:LANES] & grant);
  wire owner_yields = |(last_i[(TAIL_BITS-1)*LANES+:LANES] & grant);
  wire tail         = send_o && owner_last;
  wire free         = (send_o && owner_yields) || (closed_q && !owner_asks);

  assign connect_o   = grant & {LANES{vc_turn_i}};
  assign offer_o     = connect_o & request_i & {LANES{credit_i}};
  assign send_o      = vc_turn_i && credit_i && |(grant & request_i & lane_turn_i);
  assign hold_o      = |offer_o && !tail;
  assign wanted_o    = |(wants_i & (grant | {LANES{closed_q}}));
  assign closed_o[0] = closed_q;

  always @(posedge clk) begin
    if (rst) closed_q <= 1'b1;
    else if (send_o) closed_q <= owner_last;
  end

  generate
    if (LANES >= 2 && LANES <= 4) begin : few
      // Two bits fit into the LUTs that read the grant, and take fewer to compute.
      localparam BITS = $clog2(LANES);

      reg  [BITS-1:0] owner_q;
      wire [BITS-1:0] next_owner;

      flitwise_encoder #(.N(LANES), .BITS(BITS)) encoder (.one_hot_i(next_grant), .number_o(next_owner));

      always @(posedge clk) begin
        if (rst) owner_q <= {BITS{1'b0}};
        else if (free) owner_q <= next_owner;
      end

      assign grant = FIRST_LANE << (LANES == 3 && owner_q[BITS-1] ? 2 : {{32 - BITS{1'b0}}, owner_q});
    end else begin : any
      // The grant is kept inverted, which is what clears a crossbar's legs.
      reg [LANES-1:0] withheld_q;

      always @(posedge clk) begin
        if (rst || LANES == 1) withheld_q <= ~FIRST_LANE;
        else if (free) withheld_q <= ~next_grant;
      end

      assign grant = ~withheld_q;
    end

    if (TAIL_BITS > 1) begin : rounds
      flitwise_round_marker #(.N(LANES), .VCS(1)) marker (
          .clk      (clk),
          .rst      (rst),
          .request_i(wants_i),
          .pointer_i(grant),
          .free_i   (free),
          .send_i   (send_o),
          .idle_i   (closed_q),
          .mark_o   (closed_o[1])
      );
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
