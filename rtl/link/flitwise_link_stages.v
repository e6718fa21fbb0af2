// SPDX-License-Identifier: MIT OR Apache-2.0
// The extra registers of a long link: as many for its flits as for its credits.
// Costs STAGES * (WIDTH + 2 * VCS) flip-flops, and no logic.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_link_stages #(
    parameter STAGES = 2,
    parameter VCS    = 2,
    parameter WIDTH  = 41  // of a flit, without its valid bits
) (
    input  wire                 clk,
    input  wire                 rst,
    input  wire [VCS+WIDTH-1:0] link_i,
    output wire [VCS+WIDTH-1:0] link_o,
    input  wire [      VCS-1:0] credit_i,
    output wire [      VCS-1:0] credit_o
);

  genvar s;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      // A shift register in one LUT could not be spread along the link.
      (* shreg_extract = "no" *)
      reg  [    WIDTH-1:0] flit_q;
      reg  [      VCS-1:0] valid_q, credit_q;
      wire [VCS+WIDTH-1:0] link;
      wire [      VCS-1:0] credit;

      if (s == 0) begin : first
        assign {link, credit} = {link_i, credit_i};
      end else begin : later
        assign {link, credit} = {stage[s-1].valid_q, stage[s-1].flit_q, stage[s-1].credit_q};
      end

      always @(posedge clk) begin
        flit_q   <= link[WIDTH-1:0];
        valid_q  <= rst ? {VCS{1'b0}} : link[WIDTH+:VCS];
        credit_q <= rst ? {VCS{1'b0}} : credit;
      end
    end
  endgenerate

  assign link_o   = {stage[STAGES-1].valid_q, stage[STAGES-1].flit_q};
  assign credit_o = stage[STAGES-1].credit_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
