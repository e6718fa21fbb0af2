// SPDX-License-Identifier: MIT OR Apache-2.0
// Holds the senders of a deflecting network back, once its links have been busy for PERIOD cycles,
// until they are empty. So no flit circles for ever, and no sender waits for ever.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_drain #(
    parameter ROUTERS = 16,
    parameter PERIOD  = 1024  // a power of two
) (
    input  wire               clk,
    input  wire               rst,
    input  wire [ROUTERS-1:0] busy_i,
    output wire [ROUTERS-1:0] hold_o
);

  localparam BITS = $clog2(PERIOD);

  // These wires cross the chip, so the links are seen as they were two cycles ago.
  reg [ROUTERS-1:0] busy_q;
  reg               idle_q;
  reg [     BITS:0] cycles_q;

  always @(posedge clk) begin
    busy_q <= rst ? 0 : busy_i;
    idle_q <= rst || !(|busy_q);

    if (rst || idle_q) cycles_q <= 0;
    else if (!cycles_q[BITS]) cycles_q <= cycles_q + 1'b1;
  end

  assign hold_o = {ROUTERS{cycles_q[BITS]}};

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
