// SPDX-License-Identifier: MIT OR Apache-2.0
// The packet guard of a receiver at which the messages of several senders are interleaved. If the
// senders' side is reset, each open message is closed by a last beat with only the highest bit set.
// If the receiver is, the rest of each is taken and dropped. Costs two flip-flops for each sender.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_message_guard #(
    parameter SENDERS  = 16,
    parameter WIDTH    = 33,
    parameter ID_WIDTH = 4    // enough for SENDERS - 1, and at least one
) (
    input  wire                clk,
    // The senders' side
    input  wire                from_rst_i,
    input  wire                valid_i,
    output wire                ready_o,
    input  wire                last_i,
    input  wire [ID_WIDTH-1:0] id_i,
    input  wire [   WIDTH-1:0] payload_i,
    // The receiver's side. It must take a beat at once or not at all, as a FIFO does.
    input  wire                to_rst_i,
    input  wire                discard_i,  // only with to_rst_i: drop whole messages too
    output wire                valid_o,
    input  wire                ready_i,
    output wire                last_o,
    output wire [ID_WIDTH-1:0] id_o,
    output wire [   WIDTH-1:0] payload_o
);

  localparam [SENDERS-1:0] NOBODY = 0, FIRST_SENDER = 1;

  // The senders of whose message it has taken a part, and those of whose it has passed one on.
  reg  [ SENDERS-1:0] from_open_q, to_open_q;
  reg                 closing_q;
  wire [ SENDERS-1:0] closed;
  wire [ID_WIDTH-1:0] closed_id;

  flitwise_lowest #(.N(SENDERS)) first_open (
      .bits_i  (to_open_q),
      .lowest_o(closed)
  );

  flitwise_encoder #(.N(SENDERS), .BITS(ID_WIDTH)) closed_number (
      .one_hot_i(closed),
      .number_o (closed_id)
  );

  wire [SENDERS-1:0] sender = FIRST_SENDER << id_i;
  wire [SENDERS-1:0] passed = closing_q ? closed : sender;
  wire               is_headless = |(sender & from_open_q & ~to_open_q);

  assign ready_o   = !from_rst_i && (discard_i || (ready_i && !to_rst_i && !closing_q));
  assign valid_o   = !to_rst_i && (closing_q || (valid_i && !is_headless && !from_rst_i));
  assign last_o    = last_i || closing_q;
  assign id_o      = closing_q ? closed_id : id_i;
  assign payload_o = closing_q ? {1'b1, {WIDTH - 1{1'b0}}} : payload_i;

  always @(posedge clk) begin
    if (from_rst_i) from_open_q <= NOBODY;
    else if (valid_i && ready_o) from_open_q <= last_i ? from_open_q & ~sender : from_open_q | sender;

    if (to_rst_i) to_open_q <= NOBODY;
    else if (valid_o && ready_i) to_open_q <= last_o ? to_open_q & ~passed : to_open_q | passed;

    if (to_rst_i) closing_q <= 1'b0;
    else if (closing_q) closing_q <= !ready_i || to_open_q != closed;
    else closing_q <= from_rst_i && |to_open_q;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
