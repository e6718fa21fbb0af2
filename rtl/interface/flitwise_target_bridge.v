// SPDX-License-Identifier: MIT OR Apache-2.0
// Turns packets into requests and replies into packets, whatever the bus. It has room for the
// reply to each request that it gives out. Reads and writes are never under way together, so they
// take effect in the order in which they came. What a target in reset owes, it answers as failed.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_target_bridge #(
    parameter        WIDTH        = 32,  // of a flit
    parameter        ID_WIDTH     = 4,
    parameter        BUS_WIDTH    = 32,
    parameter        ADDRESS_BITS = 16,  // the lowest, which come in a request
    parameter        OUTSTANDING  = 4,
    parameter [31:0] BASE         = 0    // gives the others
) (
    input  wire                   clk,
    input  wire                   rst,
    input  wire                   bus_rst_i,
    input  wire                   discard_i,  // only with bus_rst_i: fail new requests too
    // Requests, which hold still until they are taken
    output wire                   valid_o,
    input  wire                   ready_i,
    output wire                   write_o,
    output reg  [           31:0] address_o,
    output wire [            2:0] prot_o,
    output wire [BUS_WIDTH/8-1:0] strobes_o,
    output wire [  BUS_WIDTH-1:0] data_o,
    // Replies, each for one cycle; at the earliest, the one in which the request is taken
    output wire                   owes_o,
    input  wire                   reply_i,
    input  wire [            1:0] reply_status_i,
    input  wire [  BUS_WIDTH-1:0] reply_data_i,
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
  localparam [1:0] SLVERR = 2'b10;

  reg [ID_WIDTH-1:0] asker_q;
  reg                writing_q;  // the kind of the requests that are owed a reply
  reg                failing_q;

  wire [ADDRESS_BITS-1:0] low_address;
  wire [   BUS_WIDTH+2:0] reply;
  wire                    has_request, has_no_room, has_no_reply, owes_none, sent;
  wire                    unused_burst, unused_all, unused_empty, unused_full;

  wire is_down  = bus_rst_i || failing_q;
  wire may_go   = has_request && !has_no_room && (owes_none || writing_q == write_o);
  wire taken    = may_go && (is_down ? discard_i : ready_i);
  wire answered = is_down ? !owes_none : reply_i && (taken || !owes_none);
  wire is_write = owes_none ? write_o : writing_q;

  flitwise_unpacker #(.WIDTH(WIDTH), .LONG_BITS(HEAD_BITS + BUS_WIDTH)) unpacker (
      .clk      (clk),
      .rst      (rst),
      .tvalid_i (tvalid_i),
      .tready_o (tready_o),
      .tlast_i  (tlast_i),
      .tdata_i  (tdata_i),
      .valid_o  (has_request),
      .message_o({data_o, low_address, strobes_o, prot_o, unused_burst, write_o}),
      .pop_i    (taken),
      .clear_i  (rst)
  );

  flitwise_fifo #(.WIDTH(ID_WIDTH), .DEPTH(OUTSTANDING)) askers (
      .clk    (clk),
      .rst    (rst),
      .push_i (taken),
      .word_i (asker_q),
      .full_o (has_no_room),
      .pop_i  (sent),
      .word_o (tdest_o),
      .empty_o(unused_empty)
  );

  flitwise_tally #(.MOST(OUTSTANDING)) owed (
      .clk   (clk),
      .rst   (rst),
      .up_i  (taken),
      .down_i(answered),
      .none_o(owes_none),
      .all_o (unused_all)
  );

  flitwise_fifo #(.WIDTH(BUS_WIDTH + 3), .DEPTH(OUTSTANDING)) replies (
      .clk    (clk),
      .rst    (rst),
      .push_i (answered),
      .word_i (is_down ? {{BUS_WIDTH{1'b0}}, SLVERR, is_write} : {reply_data_i, reply_status_i, is_write}),
      .full_o (unused_full),
      .pop_i  (sent),
      .word_o (reply),
      .empty_o(has_no_reply)
  );

  flitwise_packer #(.WIDTH(WIDTH), .SHORT_BITS(4), .LONG_BITS(BUS_WIDTH + 4)) packer (
      .clk      (clk),
      .rst      (rst),
      .valid_i  (!has_no_reply),
      .is_long_i(!reply[0]),
      .message_i({reply[BUS_WIDTH+2:1], 1'b0, reply[0]}),
      .done_o   (sent),
      .tvalid_o (tvalid_o),
      .tready_i (tready_i),
      .tlast_o  (tlast_o),
      .tdata_o  (tdata_o)
  );

  always @(posedge clk) begin
    if (tready_o) asker_q <= tid_i;
    writing_q <= is_write;

    if (rst || (owes_none && !taken)) failing_q <= 1'b0;
    else if (bus_rst_i) failing_q <= 1'b1;
  end

  always @* begin
    address_o = BASE;
    address_o[ADDRESS_BITS-1:0] = low_address;
  end

  assign valid_o = may_go && !is_down && !rst;
  assign owes_o  = !owes_none && !is_down && !rst;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
