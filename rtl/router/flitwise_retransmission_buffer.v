// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps an endpoint's packet until its receiver has accepted it, and sends it again each time that
// it is dropped. After DROPS times it marks the packet as one that waits, and is never dropped.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_retransmission_buffer #(
    parameter ROUTES = 5,
    parameter FLITS  = 4,
    parameter WIDTH  = 32,
    parameter DROPS  = 3
) (
    input  wire              clk,
    input  wire              rst,
    // To and from the ingress
    input  wire [ROUTES-1:0] request_i,
    input  wire              last_i,
    input  wire [ WIDTH-1:0] flit_i,
    output wire              pop_o,
    // To and from the allocator and the crossbar
    output wire [ROUTES-1:0] request_o,
    output wire              last_o,
    input  wire              pop_i,
    input  wire [       1:0] ack_i,  // dropped, accepted
    output wire [ WIDTH-1:0] flit_o,
    output wire              waits_o
);

  localparam BITS = $clog2(DROPS + 1);
  localparam integer MOST = DROPS;

  reg  [ROUTES-1:0] route_q;
  reg  [       1:0] ack_q;  // one can come before the tail has gone
  reg  [  BITS-1:0] drops_q;
  reg               sent_q;
  wire              replaying;

  wire [1:0] ack     = ack_q | ack_i;
  wire       settles = sent_q && |ack;

  flitwise_replay_buffer #(.VCS(1), .FLITS(FLITS), .WIDTH(WIDTH)) replay (
      .clk           (clk),
      .rst           (rst),
      .last_i        (last_i),
      .flit_i        (flit_i),
      .pop_o         (pop_o),
      .again_i       (1'b1),
      .cancel_i      (sent_q && ack[0]),
      .replaying_o   (replaying),
      .last_o        (last_o),
      .switch_grant_i(1'b1),
      .pop_i         (pop_i),
      .flit_o        (flit_o)
  );

  assign request_o = replaying ? route_q & {ROUTES{!sent_q}} : request_i;
  assign waits_o   = drops_q == MOST[BITS-1:0];

  always @(posedge clk) begin
    if (!replaying) route_q <= request_i;

    sent_q <= !rst && !settles && (sent_q || (pop_i && last_o));
    ack_q  <= rst || settles ? 2'b00 : ack;

    if (rst || (settles && ack[0])) drops_q <= {BITS{1'b0}};
    else if (settles) drops_q <= drops_q + 1'b1;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
