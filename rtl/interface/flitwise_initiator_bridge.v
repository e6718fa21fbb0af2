// SPDX-License-Identifier: MIT OR Apache-2.0
// Turns requests into packets and packets into replies, whatever the bus. It takes every reply at
// once, so its user must have room for all that it has asked for. Replies keep their order because
// a request for another target waits until the earlier ones are answered.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_initiator_bridge #(
    parameter WIDTH        = 32,  // of a flit
    parameter ID_WIDTH     = 4,
    parameter BUS_WIDTH    = 32,
    parameter ADDRESS_BITS = 16,  // the lowest, which are all that a target needs
    parameter OUTSTANDING  = 4    // its user asks for no more
) (
    input  wire                   clk,
    input  wire                   rst,
    input  wire                   abort_i,  // no reply is wanted to any request so far
    // Requests
    input  wire                   valid_i,
    output wire                   ready_o,  // from flip-flops
    input  wire                   write_i,
    input  wire [           31:0] address_i,
    input  wire [            2:0] prot_i,
    input  wire [BUS_WIDTH/8-1:0] strobes_i,
    input  wire [  BUS_WIDTH-1:0] data_i,
    input  wire                   mapped_i,
    input  wire [   ID_WIDTH-1:0] target_i,
    // Replies, each for one cycle
    output wire                   reply_o,
    output wire                   reply_write_o,
    output wire [            1:0] reply_status_o,
    output wire [  BUS_WIDTH-1:0] reply_data_o,
    // The network
    output wire                   tvalid_o,
    input  wire                   tready_i,
    output wire                   tlast_o,
    output wire [      WIDTH-1:0] tdata_o,
    output wire [   ID_WIDTH-1:0] tdest_o,
    input  wire                   tvalid_i,
    output wire                   tready_o,
    input  wire                   tlast_i,
    input  wire [      WIDTH-1:0] tdata_i,
    input  wire [   ID_WIDTH-1:0] tid_i
);

  localparam HEAD_BITS = 5 + BUS_WIDTH / 8 + ADDRESS_BITS;
  localparam [1:0] DECERR = 2'b11;

  reg [HEAD_BITS+BUS_WIDTH-1:0] request_q;
  reg [           ID_WIDTH-1:0] target_q, asked_q;  // of this request, and of those under way
  reg                           full_q, mapped_q, refused_q, draining_q;

  wire [BUS_WIDTH+3:0] reply;
  wire                 sent, answered, is_idle, unused_all;
  wire                 sends   = full_q && mapped_q && (is_idle || target_q == asked_q);
  wire                 refuses = full_q && !mapped_q && is_idle;
  wire                 unused  = &{address_i, tid_i, reply[1]};

  flitwise_packer #(.WIDTH(WIDTH), .SHORT_BITS(HEAD_BITS), .LONG_BITS(HEAD_BITS + BUS_WIDTH)) packer (
      .clk      (clk),
      .rst      (rst),
      .valid_i  (sends),
      .is_long_i(request_q[0]),
      .message_i(request_q),
      .done_o   (sent),
      .tvalid_o (tvalid_o),
      .tready_i (tready_i),
      .tlast_o  (tlast_o),
      .tdata_o  (tdata_o)
  );

  flitwise_unpacker #(.WIDTH(WIDTH), .LONG_BITS(BUS_WIDTH + 4)) unpacker (
      .clk      (clk),
      .rst      (rst),
      .tvalid_i (tvalid_i),
      .tready_o (tready_o),
      .tlast_i  (tlast_i),
      .tdata_i  (tdata_i),
      .valid_o  (answered),
      .message_o(reply),
      .pop_i    (1'b1),
      .clear_i  (rst || refuses)
  );

  flitwise_tally #(.MOST(OUTSTANDING)) under_way (
      .clk   (clk),
      .rst   (rst),
      .up_i  (sent),
      .down_i(answered),
      .none_o(is_idle),
      .all_o (unused_all)
  );

  always @(posedge clk) begin
    if (!full_q) begin
      request_q <= {data_i, address_i[ADDRESS_BITS-1:0], strobes_i, prot_i, 1'b0, write_i};
      {mapped_q, target_q} <= {mapped_i, target_i};
    end
    if (is_idle) asked_q <= target_q;

    full_q    <= !rst && (full_q ? !sent && !refuses : valid_i && ready_o);
    refused_q <= !rst && refuses;

    if (rst || (is_idle && !full_q)) draining_q <= 1'b0;
    else if (abort_i) draining_q <= 1'b1;
  end

  assign ready_o        = !full_q && !draining_q;
  assign tdest_o        = target_q;
  assign reply_o        = (answered || refused_q) && !draining_q;
  assign reply_write_o  = refused_q ? request_q[0] : reply[0];
  assign reply_status_o = refused_q ? DECERR : reply[3:2];
  assign reply_data_o   = reply[4+:BUS_WIDTH];

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
