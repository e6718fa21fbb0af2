// SPDX-License-Identifier: MIT OR Apache-2.0
// A router's part in recovery. It raises an alarm while a head seems to be in a deadlock. Given the
// permit, it lets one such head ask for the recovery lane, for that cycle.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_recovery_unit #(
    parameter INPUT_VCS = 8
) (
    input  wire                 clk,
    input  wire                 rst,
    input  wire [INPUT_VCS-1:0] suspects_i,
    output wire [INPUT_VCS-1:0] rescued_o,
    input  wire                 entered_i,    // a head gets a VC of the recovery lane
    input  wire                 delivered_i,  // a last flit leaves that lane for its endpoint
    output wire                 alarm_o,
    input  wire                 permit_i,
    output wire                 done_o        // the lane is free again
);

  reg alarm_q, done_q;

  flitwise_round_robin_arbiter #(.N(INPUT_VCS)) arbiter (
      .clk      (clk),
      .rst      (rst),
      .request_i(suspects_i & {INPUT_VCS{permit_i}}),
      .accept_i (permit_i && |suspects_i),
      .grant_o  (rescued_o)
  );

  always @(posedge clk) begin
    alarm_q <= !rst && |suspects_i;
    done_q  <= !rst && ((permit_i && !entered_i) || delivered_i);
  end

  assign {alarm_o, done_o} = {alarm_q, done_q};

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
