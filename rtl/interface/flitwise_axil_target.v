// SPDX-License-Identifier: MIT OR Apache-2.0
// The AXI4-Lite port of a target, behind its bridge. A write's address and data are offered
// together, and may be taken in either order.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_axil_target #(
    parameter BUS_WIDTH = 32
) (
    input  wire                   clk,
    input  wire                   rst,
    // The bus
    output wire                   awvalid_o,
    input  wire                   awready_i,
    output wire [           31:0] awaddr_o,
    output wire [            2:0] awprot_o,
    output wire                   wvalid_o,
    input  wire                   wready_i,
    output wire [  BUS_WIDTH-1:0] wdata_o,
    output wire [BUS_WIDTH/8-1:0] wstrb_o,
    input  wire                   bvalid_i,
    output wire                   bready_o,
    input  wire [            1:0] bresp_i,
    output wire                   arvalid_o,
    input  wire                   arready_i,
    output wire [           31:0] araddr_o,
    output wire [            2:0] arprot_o,
    input  wire                   rvalid_i,
    output wire                   rready_o,
    input  wire [  BUS_WIDTH-1:0] rdata_i,
    input  wire [            1:0] rresp_i,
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

  reg  address_taken_q, data_taken_q;
  wire writes        = valid_i && write_i;
  wire address_taken = address_taken_q || awready_i;  // both hold only while it writes
  wire data_taken    = data_taken_q || wready_i;
  wire unused        = owes_i;

  always @(posedge clk) begin
    address_taken_q <= !rst && writes && address_taken && !data_taken;
    data_taken_q    <= !rst && writes && data_taken && !address_taken;
  end

  assign awvalid_o = writes && !address_taken_q;
  assign wvalid_o  = writes && !data_taken_q;
  assign arvalid_o = valid_i && !write_i;
  assign {awaddr_o, awprot_o, wdata_o, wstrb_o} = {address_i, prot_i, data_i, strobes_i};
  assign {araddr_o, arprot_o}                   = {address_i, prot_i};
  assign {bready_o, rready_o}                   = 2'b11;

  assign ready_o        = write_i ? address_taken && data_taken : arready_i;
  assign reply_o        = bvalid_i || rvalid_i;
  assign reply_status_o = bvalid_i ? bresp_i : rresp_i;
  assign reply_data_o   = rdata_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
