// SPDX-License-Identifier: MIT OR Apache-2.0
// The AXI4-Lite port of an initiator, in front of its bridge. A write is taken only when both its
// address and its data are there, and reads pass meanwhile. Each of the two reply channels has room
// for all its requests, so an initiator that holds one back blocks neither the other nor the network.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_axil_initiator #(
    parameter BUS_WIDTH   = 32,
    parameter OUTSTANDING = 4   // reads, and as many writes
) (
    input  wire                   clk,
    input  wire                   rst,
    // The bus
    input  wire                   awvalid_i,
    output wire                   awready_o,
    input  wire [           31:0] awaddr_i,
    input  wire [            2:0] awprot_i,
    input  wire                   wvalid_i,
    output wire                   wready_o,
    input  wire [  BUS_WIDTH-1:0] wdata_i,
    input  wire [BUS_WIDTH/8-1:0] wstrb_i,
    output wire                   bvalid_o,
    input  wire                   bready_i,
    output wire [            1:0] bresp_o,
    input  wire                   arvalid_i,
    output wire                   arready_o,
    input  wire [           31:0] araddr_i,
    input  wire [            2:0] arprot_i,
    output wire                   rvalid_o,
    input  wire                   rready_i,
    output wire [  BUS_WIDTH-1:0] rdata_o,
    output wire [            1:0] rresp_o,
    // The bridge
    output wire                   abort_o,
    output wire                   valid_o,
    input  wire                   ready_i,
    output wire                   write_o,
    output wire [           31:0] address_o,
    output wire [            2:0] prot_o,
    output wire [BUS_WIDTH/8-1:0] strobes_o,
    output wire [  BUS_WIDTH-1:0] data_o,
    input  wire                   reply_i,
    input  wire                   reply_write_i,
    input  wire [            1:0] reply_status_i,
    input  wire [  BUS_WIDTH-1:0] reply_data_i
);

  reg        write_turn_q;
  wire       all_writes, all_reads, no_write_reply, no_read_reply;
  wire [3:0] unused;

  flitwise_tally #(.MOST(OUTSTANDING))
      writes (
          .clk(clk), .rst(rst), .up_i(awready_o), .down_i(bvalid_o && bready_i),
          .none_o(unused[0]), .all_o(all_writes)
      ),
      reads (
          .clk(clk), .rst(rst), .up_i(arvalid_i && arready_o), .down_i(rvalid_o && rready_i),
          .none_o(unused[1]), .all_o(all_reads)
      );

  flitwise_fifo #(.WIDTH(2), .DEPTH(OUTSTANDING)) write_replies (
      .clk    (clk),
      .rst    (rst),
      .push_i (reply_i && reply_write_i),
      .word_i (reply_status_i),
      .full_o (unused[2]),
      .pop_i  (bvalid_o && bready_i),
      .word_o (bresp_o),
      .empty_o(no_write_reply)
  );

  flitwise_fifo #(.WIDTH(BUS_WIDTH + 2), .DEPTH(OUTSTANDING)) read_replies (
      .clk    (clk),
      .rst    (rst),
      .push_i (reply_i && !reply_write_i),
      .word_i ({reply_data_i, reply_status_i}),
      .full_o (unused[3]),
      .pop_i  (rvalid_o && rready_i),
      .word_o ({rdata_o, rresp_o}),
      .empty_o(no_read_reply)
  );

  // A read that waits has its chance between any two writes.
  always @(posedge clk) begin
    if (rst) write_turn_q <= 1'b0;
    else if (write_turn_q) write_turn_q <= !ready_i;
    else write_turn_q <= awvalid_i && wvalid_i && !all_writes && (ready_i || !arvalid_i);
  end

  assign awready_o = !rst && ready_i && write_turn_q;
  assign wready_o  = awready_o;
  assign arready_o = !rst && ready_i && !write_turn_q && !all_reads;
  assign bvalid_o  = !rst && !no_write_reply;
  assign rvalid_o  = !rst && !no_read_reply;

  assign abort_o   = rst;
  assign valid_o   = awready_o || (arvalid_i && arready_o);
  assign write_o   = write_turn_q;
  assign address_o = write_turn_q ? awaddr_i : araddr_i;
  assign prot_o    = write_turn_q ? awprot_i : arprot_i;
  assign strobes_o = write_turn_q ? wstrb_i : {BUS_WIDTH / 8{1'b1}};
  assign data_o    = wdata_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
