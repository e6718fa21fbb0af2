// SPDX-License-Identifier: MIT OR Apache-2.0
// Gives the recovery lane to one router at a time, going round those that raise an alarm.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_recovery_token #(
    parameter ROUTERS = 16
) (
    input  wire               clk,
    input  wire               rst,
    input  wire [ROUTERS-1:0] alarm_i,
    input  wire [ROUTERS-1:0] done_i,
    output wire [ROUTERS-1:0] permit_o  // a pulse
);

  reg                taken_q;
  reg  [ROUTERS-1:0] permit_q;
  wire [ROUTERS-1:0] grant;
  wire               gives = !taken_q && |alarm_i;

  flitwise_round_robin_arbiter #(.N(ROUTERS)) arbiter (
      .clk      (clk),
      .rst      (rst),
      .request_i(alarm_i),
      .accept_i (gives),
      .grant_o  (grant)
  );

  always @(posedge clk) begin
    taken_q  <= !rst && (gives || (taken_q && !(|done_i)));
    permit_q <= rst || taken_q ? 0 : grant;
  end

  assign permit_o = permit_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
