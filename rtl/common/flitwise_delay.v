// SPDX-License-Identifier: MIT OR Apache-2.0
// Delays some pulses by STAGES cycles. A reset clears those that are under way.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_delay #(
    parameter STAGES = 1,
    parameter WIDTH  = 2
) (
    input  wire             clk,
    input  wire             rst,
    input  wire [WIDTH-1:0] pulses_i,
    output wire [WIDTH-1:0] pulses_o
);

  reg  [    STAGES*WIDTH-1:0] stages_q;
  wire [(STAGES+1)*WIDTH-1:0] all = {stages_q, pulses_i};

  always @(posedge clk) stages_q <= rst ? 0 : all[0+:STAGES*WIDTH];

  assign pulses_o = stages_q[(STAGES-1)*WIDTH+:WIDTH];

  wire unused = &all[STAGES*WIDTH+:WIDTH];

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
