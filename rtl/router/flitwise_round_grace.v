// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps an output VC with its owner for up to 16 cycles after a tail without a mark. The round's next
// packet is then on its way, but other VCs may have the link before.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_round_grace #(
    parameter VCS = 2
) (
    input  wire           clk,
    input  wire           rst,
    input  wire [VCS-1:0] start_i,  // such a tail is sent
    input  wire [VCS-1:0] stop_i,   // the owner has shown what comes next
    output wire [VCS-1:0] kept_o
);

  localparam DEPTH = 16;
  localparam [3:0] LAST_CYCLE = 4'b1000;  // in the order of the slot counter

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg        waits_q;
      wire [3:0] cycle, unused_next;

      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(4), .BEHIND(0)) cycles (
          .clk   (clk),
          .rst   (!kept_o[v]),
          .step_i(1'b1),
          .slot_o(cycle),
          .next_o(unused_next)
      );

      always @(posedge clk) waits_q <= !rst && (start_i[v] || (kept_o[v] && cycle != LAST_CYCLE));

      assign kept_o[v] = waits_q && !stop_i[v];
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
