// SPDX-License-Identifier: MIT OR Apache-2.0
// The extra registers on a link between deflecting routers.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_ring_stages #(
    parameter STAGES = 2,
    parameter WIDTH  = 41  // of a flit, without its valid bit
) (
    input  wire           clk,
    input  wire           rst,
    input  wire [WIDTH:0] link_i,
    output wire [WIDTH:0] link_o,
    output wire           busy_o   // some stage holds a flit
);

  wire [STAGES-1:0] valid;

  genvar s;
  generate
    for (s = 0; s < STAGES; s = s + 1) begin : stage
      wire [WIDTH:0] entering, leaving;
      wire           unused_credit;

      if (s == 0) begin : first
        assign entering = link_i;
      end else begin : later
        assign entering = stage[s-1].leaving;
      end

      flitwise_link_stages #(.STAGES(1), .VCS(1), .WIDTH(WIDTH)) register (
          .clk     (clk),
          .rst     (rst),
          .link_i  (entering),
          .link_o  (leaving),
          .credit_i(1'b0),
          .credit_o(unused_credit)
      );

      assign valid[s] = leaving[WIDTH];
    end
  endgenerate

  assign link_o = stage[STAGES-1].leaving;
  assign busy_o = |valid;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
