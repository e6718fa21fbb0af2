// SPDX-License-Identifier: MIT OR Apache-2.0
// Sends a message as one packet, its lowest bits first. It keeps no copy: the message must hold
// still until `done_o`. What is left of the last flit is zero.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_packer #(
    parameter WIDTH      = 32,
    parameter SHORT_BITS = 4,   // of a message without data
    parameter LONG_BITS  = 36
) (
    input  wire                 clk,
    input  wire                 rst,
    input  wire                 valid_i,
    input  wire                 is_long_i,
    input  wire [LONG_BITS-1:0] message_i,
    output wire                 done_o,
    output wire                 tvalid_o,
    input  wire                 tready_i,
    output wire                 tlast_o,
    output wire [    WIDTH-1:0] tdata_o
);

  localparam integer SHORT_LAST = (SHORT_BITS - 1) / WIDTH;
  localparam integer LONG_LAST = (LONG_BITS - 1) / WIDTH;
  localparam BITS = LONG_LAST > 0 ? $clog2(LONG_LAST + 1) : 1;

  reg  [              BITS-1:0] flit_q;
  reg  [(LONG_LAST+1)*WIDTH:0] flits;  // a bit too wide, so that no slice below is empty
  wire                          unused = flits[(LONG_LAST+1)*WIDTH];

  always @* begin
    flits = 0;
    flits[LONG_BITS-1:0] = message_i;
    if (!is_long_i) flits[(SHORT_LAST+1)*WIDTH:SHORT_BITS] = 0;
  end

  flitwise_mux #(.INPUTS(LONG_LAST + 1), .SELECT_BITS(BITS), .WIDTH(WIDTH)) flit_mux (
      .select_i(flit_q),
      .words_i (flits[(LONG_LAST+1)*WIDTH-1:0]),
      .word_o  (tdata_o)
  );

  assign tvalid_o = valid_i;
  assign tlast_o  = flit_q == (is_long_i ? LONG_LAST[BITS-1:0] : SHORT_LAST[BITS-1:0]);
  assign done_o   = valid_i && tready_i && tlast_o;

  always @(posedge clk) begin
    if (rst || done_o) flit_q <= {BITS{1'b0}};
    else if (valid_i && tready_i) flit_q <= flit_q + 1'b1;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
