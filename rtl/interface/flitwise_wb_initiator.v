// SPDX-License-Identifier: MIT OR Apache-2.0
// The pipelined Wishbone port of an initiator, in front of its bridge. With one request under way,
// and `cyc_i` low whenever the strobe is, it is a classic one. The end of a cycle gives up the
// replies that are still due.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_wb_initiator #(
    parameter BUS_WIDTH   = 32,
    parameter OUTSTANDING = 4
) (
    input  wire                   clk,
    input  wire                   rst,
    // The bus
    input  wire                   cyc_i,
    input  wire                   stb_i,
    input  wire                   we_i,
    input  wire [           31:0] adr_i,
    input  wire [BUS_WIDTH/8-1:0] sel_i,
    input  wire [  BUS_WIDTH-1:0] dat_w_i,
    output wire                   ack_o,
    output wire                   err_o,
    output wire [  BUS_WIDTH-1:0] dat_r_o,
    output wire                   stall_o,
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

  wire has_all, unused_none;
  wire unused = &{reply_write_i, reply_status_i[0]};

  flitwise_tally #(.MOST(OUTSTANDING)) under_way (
      .clk   (clk),
      .rst   (abort_o),
      .up_i  (valid_o),
      .down_i(reply_i),
      .none_o(unused_none),
      .all_o (has_all)
  );

  assign stall_o = rst || !ready_i || has_all;
  assign ack_o   = !abort_o && reply_i && !reply_status_i[1];
  assign err_o   = !abort_o && reply_i && reply_status_i[1];
  assign dat_r_o = reply_data_i;

  assign abort_o = rst || !cyc_i;
  assign valid_o = cyc_i && stb_i && !stall_o;
  assign {write_o, address_o, prot_o, strobes_o, data_o} = {we_i, adr_i, 3'b000, sel_i, dat_w_i};

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
