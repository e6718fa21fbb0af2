// SPDX-License-Identifier: MIT OR Apache-2.0
// The requests of one input to the per-packet allocator. A VC that has a flit, and owns no output VC,
// asks for one on each route of that flit. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_vc_requester #(
    parameter VCS    = 2,
    parameter ROUTES = 4
) (
    input  wire [VCS*ROUTES-1:0] request_i,
    input  wire [VCS*ROUTES-1:0] lookahead_i,
    input  wire [       VCS-1:0] active_i,      // the VC owns an output VC, or drops its packet
    output wire [       VCS-1:0] filled_o,      // it has a flit
    output wire [       VCS-1:0] coming_o,      // the same, or it will in the next cycle
    output wire [VCS*ROUTES-1:0] vc_request_o,
    input  wire [VCS*ROUTES-1:0] vc_grant_i,
    output wire [       VCS-1:0] lost_o         // it asks, and gets no grant
);

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      wire [ROUTES-1:0] request = active_i[v] ? {ROUTES{1'b0}} : request_i[v*ROUTES+:ROUTES];

      assign filled_o[v] = |request_i[v*ROUTES+:ROUTES];
      assign coming_o[v] = |lookahead_i[v*ROUTES+:ROUTES];
      assign vc_request_o[v*ROUTES+:ROUTES] = request;
      assign lost_o[v] = |request && !(|vc_grant_i[v*ROUTES+:ROUTES]);
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
