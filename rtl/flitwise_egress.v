// SPDX-License-Identifier: MIT OR Apache-2.0
// Presents the crossbar's flits as an AXI4-Stream. A beat that is refused moves to a skid
// register, and the router learns of it a cycle later, so tready reaches one flip-flop only.
module flitwise_egress #(
    parameter WIDTH = 36
) (
    input  wire             clk,
    input  wire             rst,
    output wire             credit_o,  // the router may send; its crossbar holds still if not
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
  reg             skid_last_q;
  reg [WIDTH-1:0] skid_q;

  wire presenting = valid_q || !flowing_q;

  assign credit_o = flowing_q;
  assign tvalid_o = presenting && !rst;
  assign tlast_o  = flowing_q ? last_i : skid_last_q;
  assign beat_o   = flowing_q ? flit_i : skid_q;

  always @(posedge clk) begin
    if (rst) begin
      valid_q   <= 1'b0;
      flowing_q <= 1'b1;
    end else begin
      if (flowing_q) valid_q <= send_i;
      flowing_q <= tready_i || !presenting;
    end
    skid_last_q <= tlast_o;
    skid_q      <= beat_o;
  end

endmodule
