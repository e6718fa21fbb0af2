// SPDX-License-Identifier: MIT OR Apache-2.0
// The pipelined Wishbone port of a target, behind its bridge. With `stall_i` high until the reply,
// it is a classic one. No state.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_wb_target #(
    parameter BUS_WIDTH = 32
) (
    input  wire                   clk,
    input  wire                   rst,
    // The bus
    output wire                   cyc_o,
    output wire                   stb_o,
    output wire                   we_o,
    output wire [           31:0] adr_o,
    output wire [BUS_WIDTH/8-1:0] sel_o,
    output wire [  BUS_WIDTH-1:0] dat_w_o,
    input  wire                   ack_i,
    input  wire                   err_i,
    input  wire [  BUS_WIDTH-1:0] dat_r_i,
    input  wire                   stall_i,
    // The bridge
    input  wire                   valid_i,
    output wire                   ready_o,
    input  wire                   write_i,
    input  wire [           31:0] address_i,
    input  wire [            2:0] prot_i,
    input  wire [BUS_WIDTH/8-1:0] strobes_i,
    input  wire [  BUS_WIDTH-1:0] data_i,
    input  wire                   owes_i,
    output wire                   reply_o,
    output wire [            1:0] reply_status_o,
    output wire [  BUS_WIDTH-1:0] reply_data_o
);

  // On Wishbone an address names a word, and `sel` alone picks its bytes.
  localparam [31:0] BYTE_IN_WORD = BUS_WIDTH / 8 - 1;

  wire unused = &{clk, rst, prot_i};

  assign cyc_o = valid_i || owes_i;
  assign stb_o = valid_i;
  assign {we_o, adr_o, sel_o, dat_w_o} = {write_i, address_i & ~BYTE_IN_WORD, strobes_i, data_i};

  assign ready_o        = !stall_i;
  assign reply_o        = ack_i || err_i;
  assign reply_status_o = {err_i, 1'b0};
  assign reply_data_o   = dat_r_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
