// SPDX-License-Identifier: MIT OR Apache-2.0
// Presents the crossbar's flits as an AXI4-Stream. A beat that is refused moves to a skid
// register, and the router learns of it a cycle later, so tready has only a short way to go.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_egress #(
    parameter WIDTH = 36
) (
    input  wire             clk,
    input  wire             rst,
    output wire             credit_o,  // the router may send
    output wire             enable_o,  // the same, for the crossbar, which holds still if not
    input  wire             send_i,
    input  wire             last_i,    // this and flit_i follow send_i by a cycle
    input  wire [WIDTH-1:0] flit_i,
    output wire             tvalid_o,
    input  wire             tready_i,
    output wire             tlast_o,
    output wire [WIDTH-1:0] beat_o
);

  reg             valid_q;
  reg             flowing_q;  // no beat was refused in the last cycle
  reg             stalled_q;  // its opposite, so that the wide loads stay off the allocator's copy
  reg             skid_last_q;
  reg [WIDTH-1:0] skid_q;

  wire presenting = valid_q || stalled_q;
  wire is_refused = presenting && !tready_i;

  assign credit_o = !stalled_q;
  assign enable_o = flowing_q;
  assign tvalid_o = presenting && !rst;
  assign tlast_o  = flowing_q ? last_i : skid_last_q;
  assign beat_o   = flowing_q ? flit_i : skid_q;

  always @(posedge clk) begin
    if (rst) begin
      valid_q   <= 1'b0;
      flowing_q <= 1'b1;
      stalled_q <= 1'b0;
    end else begin
      valid_q   <= send_i || (valid_q && stalled_q);
      flowing_q <= !is_refused;
      stalled_q <= is_refused;
    end
    skid_last_q <= tlast_o;
    skid_q      <= beat_o;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
