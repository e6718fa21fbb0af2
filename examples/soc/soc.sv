// SPDX-License-Identifier: MIT OR Apache-2.0
// Eight PicoRV32 cores, a memory and a UART round the network of noc.toml. Four cores speak
// AXI4-Lite and four Wishbone. All fetch their instructions from the one memory.
`include "noc_endpoints.vh"

// Each macro joins the network's ports of one endpoint to the wires of the same names.
`define PORT(name) .name(name)
`define AXI_PORTS(p) \
    `PORT(p``_awvalid), `PORT(p``_awready), `PORT(p``_awaddr), `PORT(p``_awprot), \
    `PORT(p``_wvalid), `PORT(p``_wready), `PORT(p``_wdata), `PORT(p``_wstrb), \
    `PORT(p``_bvalid), `PORT(p``_bready), `PORT(p``_arvalid), `PORT(p``_arready), \
    `PORT(p``_araddr), `PORT(p``_arprot), `PORT(p``_rvalid), `PORT(p``_rready), `PORT(p``_rdata)
`define WISHBONE_PORTS(p) \
    `PORT(p``_cyc), `PORT(p``_stb), `PORT(p``_we), `PORT(p``_adr), `PORT(p``_sel), \
    `PORT(p``_dat_w), `PORT(p``_dat_r), `PORT(p``_ack), `PORT(p``_err)
`define WISHBONE_WIRES(p) \
    wire p``_cyc, p``_stb, p``_we, p``_ack, p``_err; \
    wire [3:0] p``_sel; \
    wire [31:0] p``_adr, p``_dat_w, p``_dat_r;

// A core learns its number from where its stack starts: see start.S.
`define SETTINGS(number) .STACKADDR(`NOC_SIZE_RAM - 256 * number), .ENABLE_COUNTERS(0)

`define AXI_CORE(number, p) \
    wire p``_awvalid, p``_awready, p``_wvalid, p``_wready, p``_bvalid, p``_bready; \
    wire p``_arvalid, p``_arready, p``_rvalid, p``_rready; \
    wire [2:0] p``_awprot, p``_arprot; \
    wire [3:0] p``_wstrb; \
    wire [31:0] p``_awaddr, p``_wdata, p``_araddr, p``_rdata; \
    picorv32_axi #(`SETTINGS(number)) core``number ( \
        .clk(clk), .resetn(!rst), .trap(traps[number]), .irq(32'd0), \
        .pcpi_wr(1'b0), .pcpi_rd(32'd0), .pcpi_wait(1'b0), .pcpi_ready(1'b0), \
        .mem_axi_awvalid(p``_awvalid), .mem_axi_awready(p``_awready), \
        .mem_axi_awaddr(p``_awaddr), .mem_axi_awprot(p``_awprot), \
        .mem_axi_wvalid(p``_wvalid), .mem_axi_wready(p``_wready), \
        .mem_axi_wdata(p``_wdata), .mem_axi_wstrb(p``_wstrb), \
        .mem_axi_bvalid(p``_bvalid), .mem_axi_bready(p``_bready), \
        .mem_axi_arvalid(p``_arvalid), .mem_axi_arready(p``_arready), \
        .mem_axi_araddr(p``_araddr), .mem_axi_arprot(p``_arprot), \
        .mem_axi_rvalid(p``_rvalid), .mem_axi_rready(p``_rready), .mem_axi_rdata(p``_rdata) \
    );

`define WISHBONE_CORE(number, p) \
    `WISHBONE_WIRES(p) \
    picorv32_wb #(`SETTINGS(number)) core``number ( \
        .wb_clk_i(clk), .wb_rst_i(rst), .trap(traps[number]), .irq(32'd0), \
        .pcpi_wr(1'b0), .pcpi_rd(32'd0), .pcpi_wait(1'b0), .pcpi_ready(1'b0), \
        .wbm_cyc_o(p``_cyc), .wbm_stb_o(p``_stb), .wbm_we_o(p``_we), .wbm_adr_o(p``_adr), \
        .wbm_sel_o(p``_sel), .wbm_dat_o(p``_dat_w), .wbm_dat_i(p``_dat_r), .wbm_ack_i(p``_ack || p``_err) \
    );

module soc #(
    parameter CYCLES_PER_BIT = 25_000_000 / 115_200
) (
    input  wire       clk,
    input  wire       rst,
    output wire [7:0] led,  // the cores that have stopped
    output wire       uart_tx
);

  wire [7:0] traps;

  assign led = traps;

  `AXI_CORE(0, s_cpu0_axil)
  `AXI_CORE(1, s_cpu1_axil)
  `AXI_CORE(2, s_cpu2_axil)
  `AXI_CORE(3, s_cpu3_axil)
  `WISHBONE_CORE(4, s_cpu4_wb)
  `WISHBONE_CORE(5, s_cpu5_wb)
  `WISHBONE_CORE(6, s_cpu6_wb)
  `WISHBONE_CORE(7, s_cpu7_wb)
  `WISHBONE_WIRES(m_ram_wb)
  `WISHBONE_WIRES(m_uart_wb)

  noc network (
      .clk(clk),
      .rst(rst),
      `AXI_PORTS(s_cpu0_axil),
      `AXI_PORTS(s_cpu1_axil),
      `AXI_PORTS(s_cpu2_axil),
      `AXI_PORTS(s_cpu3_axil),
      `WISHBONE_PORTS(s_cpu4_wb),
      `WISHBONE_PORTS(s_cpu5_wb),
      `WISHBONE_PORTS(s_cpu6_wb),
      `WISHBONE_PORTS(s_cpu7_wb),
      `WISHBONE_PORTS(m_ram_wb),
      .m_ram_wb_stall(1'b0),
      `WISHBONE_PORTS(m_uart_wb)
  );

  ram #(.BYTES(`NOC_SIZE_RAM), .CONTENTS("program.hex")) ram (
      .clk    (clk),
      .stb_i  (m_ram_wb_cyc && m_ram_wb_stb),
      .we_i   (m_ram_wb_we),
      .adr_i  (m_ram_wb_adr),
      .sel_i  (m_ram_wb_sel),
      .dat_w_i(m_ram_wb_dat_w),
      .ack_o  (m_ram_wb_ack),
      .dat_r_o(m_ram_wb_dat_r)
  );

  uart #(.CYCLES_PER_BIT(CYCLES_PER_BIT)) uart (
      .clk   (clk),
      .rst   (rst),
      .stb_i (m_uart_wb_cyc && m_uart_wb_stb),
      .we_i  (m_uart_wb_we),
      .byte_i(m_uart_wb_dat_w[7:0]),
      .ack_o (m_uart_wb_ack),
      .tx_o  (uart_tx)
  );

  assign {m_ram_wb_err, m_uart_wb_err, m_uart_wb_dat_r} = 34'd0;

endmodule
