// SPDX-License-Identifier: MIT OR Apache-2.0
// Marks the tail that ends a round of an arbiter. A round is over when a VC is free and nobody after
// the pointer asks. That is worked out a cycle late, as the flit is on the link, where there is time.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_round_marker #(
    parameter N   = 4,
    parameter VCS = 1
) (
    input  wire           clk,
    input  wire           rst,
    input  wire [  N-1:0] request_i,
    input  wire [  N-1:0] pointer_i,  // one-hot
    input  wire           free_i,     // late in the cycle
    input  wire [VCS-1:0] send_i,
    input  wire [VCS-1:0] idle_i,     // the VC's last flit was a tail
    output wire [VCS-1:0] mark_o      // for the flit that was sent in the last cycle
);

  wire [  N-1:0] later;
  reg  [VCS-1:0] sent_q;
  reg            was_free_q, was_last_q, owed_q;
  wire           is_due = owed_q || (was_free_q && was_last_q);

  flitwise_above #(.N(N)) after_pointer (.bits_i(pointer_i), .above_o(later));

  always @(posedge clk) begin
    sent_q     <= rst ? {VCS{1'b0}} : send_i;
    was_free_q <= free_i;
    was_last_q <= !(|(request_i & later));
    owed_q     <= rst || (is_due && !(|(sent_q & idle_i)));
  end

  assign mark_o = idle_i & {VCS{is_due}};

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
