// SPDX-License-Identifier: MIT OR Apache-2.0
// Stands in for the way into the network of a stream that talks to nobody: it takes each packet,
// and reports it as misaddressed. With tvalid tied low, synthesis leaves nothing of it.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_discard (
    input  wire clk,
    input  wire rst,
    input  wire tvalid_i,
    output wire tready_o,
    input  wire tlast_i,
    output wire bad_dest_o
);

  reg bad_dest_q;

  always @(posedge clk) bad_dest_q <= !rst && tvalid_i && tlast_i;

  assign tready_o   = !rst;
  assign bad_dest_o = bad_dest_q && !rst;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
