// SPDX-License-Identifier: MIT OR Apache-2.0
// What the flit at the front of one VC asks of the allocator, held in flip-flops.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_front #(
    parameter EXITS = 4
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             next_valid_i,  // there is a flit behind the front one
    input  wire [EXITS-1:0] next_exit_i,   // one-hot; zero when there is none
    input  wire             pop_i,         // late in the cycle
    output wire             load_o,        // the next flit, if there is one, becomes the front
    output wire             occupied_o,
    output wire [EXITS-1:0] request_o
);

  reg             occupied_q;
  reg [EXITS-1:0] request_q;

  always @(posedge clk) begin
    if (rst) begin
      occupied_q <= 1'b0;
      request_q  <= {EXITS{1'b0}};
    end else if (load_o) begin
      occupied_q <= next_valid_i;
      request_q  <= next_exit_i;
    end
  end

  assign load_o     = pop_i || !occupied_q;
  assign occupied_o = occupied_q;
  assign request_o  = request_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
