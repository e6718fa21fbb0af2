// SPDX-License-Identifier: MIT OR Apache-2.0
// Sends a packet to each of its routes in turn, the lowest first. It holds the packet whole from
// the first copy on, so no branch holds a VC while another waits.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_multicast_fork #(
    parameter VCS       = 2,
    parameter ROUTES    = 4,
    parameter FLITS     = 4,
    parameter WIDTH     = 32,
    parameter TAIL_BITS = 1    // with 2, `last_i` and `last_o` have the marks in their upper halves
) (
    input  wire                     clk,
    input  wire                     rst,
    // To and from the buffer, whose flits each have a set of routes
    input  wire [   VCS*ROUTES-1:0] request_i,
    input  wire [   VCS*ROUTES-1:0] lookahead_i,
    input  wire [TAIL_BITS*VCS-1:0] last_i,
    input  wire [          VCS-1:0] present_i,
    input  wire [        WIDTH-1:0] flit_i,
    output wire [          VCS-1:0] pop_o,
    // To and from the allocator and the crossbar, as from an input buffer
    output wire [   VCS*ROUTES-1:0] request_o,
    output wire [   VCS*ROUTES-1:0] lookahead_o,
    output wire [TAIL_BITS*VCS-1:0] last_o,
    output wire [          VCS-1:0] present_o,
    input  wire [          VCS-1:0] switch_grant_i,
    input  wire [          VCS-1:0] pop_i,
    output wire [        WIDTH-1:0] flit_o
);

  wire [VCS-1:0] again, replaying, last;

  flitwise_replay_buffer #(.VCS(VCS), .FLITS(FLITS), .WIDTH(WIDTH)) replay (
      .clk           (clk),
      .rst           (rst),
      .last_i        (last_i[0+:VCS]),
      .flit_i        (flit_i),
      .pop_o         (pop_o),
      .again_i       (again),
      .cancel_i      ({VCS{1'b0}}),
      .replaying_o   (replaying),
      .last_o        (last),
      .switch_grant_i(switch_grant_i),
      .pop_i         (pop_i),
      .flit_o        (flit_o)
  );

  assign present_o      = present_i | replaying;
  assign last_o[0+:VCS] = last;

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg  [ROUTES-1:0] left_q;
      wire [ROUTES-1:0] asked = replaying[v] ? left_q : request_i[v*ROUTES+:ROUTES];
      wire [ROUTES-1:0] heard = replaying[v] ? left_q : lookahead_i[v*ROUTES+:ROUTES];
      wire [ROUTES-1:0] rest  = asked & ~request_o[v*ROUTES+:ROUTES];

      flitwise_lowest #(.N(ROUTES))
          first_asked (.bits_i(asked), .lowest_o(request_o[v*ROUTES+:ROUTES])),
          first_heard (.bits_i(heard), .lowest_o(lookahead_o[v*ROUTES+:ROUTES]));

      assign again[v] = |rest;

      always @(posedge clk) if (pop_i[v] && last[v]) left_q <= rest;

      // Every copy has the mark that the packet came with.
      if (TAIL_BITS > 1) begin : rounds
        reg mark_q;

        always @(posedge clk) if (!replaying[v]) mark_q <= last_i[VCS+v];

        assign last_o[VCS+v] = replaying[v] ? mark_q && last[v] : last_i[VCS+v];
      end
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
