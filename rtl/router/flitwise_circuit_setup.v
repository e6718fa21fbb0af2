// SPDX-License-Identifier: MIT OR Apache-2.0
// The start of a circuit. It sends a packet's first beat ahead as a probe, which takes a VC on
// each link, and lets the beats follow once that is acknowledged. The last one frees the VCs.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_circuit_setup #(
    parameter ROUTES = 5
) (
    input  wire              clk,
    input  wire              rst,
    // To and from the ingress
    input  wire [ROUTES-1:0] request_i,
    input  wire              last_i,
    output wire              pop_o,
    // To and from the allocator
    output wire [ROUTES-1:0] request_o,
    output wire              last_o,
    input  wire              pop_i,
    input  wire              ack_i
);

  reg waiting_q, open_q;

  assign request_o = request_i & {ROUTES{!waiting_q}};
  assign last_o    = last_i && open_q;
  assign pop_o     = pop_i && open_q;

  always @(posedge clk) begin
    waiting_q <= !rst && !ack_i && (waiting_q || (pop_i && !open_q));
    open_q    <= !rst && (ack_i || (open_q && !(pop_i && last_i)));
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
