// SPDX-License-Identifier: MIT OR Apache-2.0
// The selection function of an input. Each VC accepts one of its grants: the lowest of a route with
// VCs to spare, or else the lowest of any other, and an escape VC only if there is nothing else.
// No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_selection #(
    parameter                  VCS     = 2,
    parameter                  ROUTES  = 4,
    parameter [VCS*ROUTES-1:0] ESCAPES = 0   // the requests that are for an escape VC
) (
    input  wire [VCS*ROUTES-1:0] grant_i,
    input  wire [VCS*ROUTES-1:0] ample_i,
    output wire [VCS*ROUTES-1:0] accept_o
);

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      wire [ROUTES-1:0] grant    = grant_i[v*ROUTES+:ROUTES];
      wire [ROUTES-1:0] adaptive = grant & ~ESCAPES[v*ROUTES+:ROUTES];
      wire [ROUTES-1:0] ample    = adaptive & ample_i[v*ROUTES+:ROUTES];

      flitwise_lowest #(.N(ROUTES)) first (
          .bits_i  (|ample ? ample : |adaptive ? adaptive : grant),
          .lowest_o(accept_o[v*ROUTES+:ROUTES])
      );
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
