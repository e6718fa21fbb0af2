// SPDX-License-Identifier: MIT OR Apache-2.0
// Drops the packet of a head that has asked for a VC and got none, unless it is one that waits.
// A VC has only one head that is not yet acknowledged, so one flip-flop remembers that mark.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_dropper #(
    parameter VCS = 2
) (
    input  wire           clk,
    input  wire           rst,
    input  wire [VCS-1:0] valid_i,
    input  wire           waits_i,    // of the arriving flit
    input  wire [VCS-1:0] lost_i,
    input  wire [VCS-1:0] ends_i,     // a last flit leaves the buffer
    output wire [VCS-1:0] drops_o,
    output wire [VCS-1:0] dropping_o  // from the next cycle, until the last flit is gone
);

  reg [VCS-1:0] waits_q, dropping_q;

  assign drops_o    = lost_i & ~waits_q;
  assign dropping_o = dropping_q;

  always @(posedge clk) begin
    waits_q    <= (valid_i & {VCS{waits_i}}) | (~valid_i & waits_q);
    dropping_q <= rst ? {VCS{1'b0}} : drops_o | (dropping_q & ~ends_i);
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
