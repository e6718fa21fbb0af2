// SPDX-License-Identifier: MIT OR Apache-2.0
// Collects a packet into one message, which shows from the cycle after its last flit until it is
// popped. The bits that a short packet does not reach keep what they had.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_unpacker #(
    parameter WIDTH     = 32,
    parameter LONG_BITS = 36
) (
    input  wire                 clk,
    input  wire                 rst,
    input  wire                 tvalid_i,
    output wire                 tready_o,
    input  wire                 tlast_i,
    input  wire [    WIDTH-1:0] tdata_i,
    output wire                 valid_o,
    output wire [LONG_BITS-1:0] message_o,
    input  wire                 pop_i,
    input  wire                 clear_i   // makes the message zero; only between packets
);

  localparam FLITS = (LONG_BITS + WIDTH - 1) / WIDTH;
  localparam BITS = FLITS > 1 ? $clog2(FLITS) : 1;

  reg  [BITS-1:0] flit_q;
  reg             valid_q;
  wire            taken = tvalid_i && tready_o;
  wire            unused = &tdata_i;

  genvar f;
  generate
    for (f = 0; f < FLITS; f = f + 1) begin : flit
      localparam integer NUMBER = f;
      localparam USED = f < FLITS - 1 ? WIDTH : LONG_BITS - f * WIDTH;

      reg [USED-1:0] bits_q;

      always @(posedge clk) begin
        if (clear_i) bits_q <= {USED{1'b0}};
        else if (taken && flit_q == NUMBER[BITS-1:0]) bits_q <= tdata_i[USED-1:0];
      end

      assign message_o[f*WIDTH+:USED] = bits_q;
    end
  endgenerate

  always @(posedge clk) begin
    if (rst || (taken && tlast_i)) flit_q <= {BITS{1'b0}};
    else if (taken) flit_q <= flit_q + 1'b1;

    valid_q <= !rst && (tready_o ? tvalid_i && tlast_i : valid_q);
  end

  assign tready_o = !valid_q || pop_i;
  assign valid_o  = valid_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
