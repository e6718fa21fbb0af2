// SPDX-License-Identifier: MIT OR Apache-2.0
// Yosys's models of Gowin's cells, which are copied beside this file.
`include "logic.vh"

// The two-port block RAMs, in the modes that Yosys maps to. Yosys itself has only their ports.
`define PARAMETERS \
  parameter BIT_WIDTH_0 = 1, BIT_WIDTH_1 = 1, BLK_SEL_0 = 0, BLK_SEL_1 = 0, RESET_MODE = 0; \
  parameter INIT_RAM_00 = 0, INIT_RAM_01 = 0, INIT_RAM_02 = 0, INIT_RAM_03 = 0, INIT_RAM_04 = 0, \
      INIT_RAM_05 = 0, INIT_RAM_06 = 0, INIT_RAM_07 = 0, INIT_RAM_08 = 0, INIT_RAM_09 = 0, \
      INIT_RAM_0A = 0, INIT_RAM_0B = 0, INIT_RAM_0C = 0, INIT_RAM_0D = 0, INIT_RAM_0E = 0, \
      INIT_RAM_0F = 0, INIT_RAM_10 = 0, INIT_RAM_11 = 0, INIT_RAM_12 = 0, INIT_RAM_13 = 0, \
      INIT_RAM_14 = 0, INIT_RAM_15 = 0, INIT_RAM_16 = 0, INIT_RAM_17 = 0, INIT_RAM_18 = 0, \
      INIT_RAM_19 = 0, INIT_RAM_1A = 0, INIT_RAM_1B = 0, INIT_RAM_1C = 0, INIT_RAM_1D = 0, \
      INIT_RAM_1E = 0, INIT_RAM_1F = 0, INIT_RAM_20 = 0, INIT_RAM_21 = 0, INIT_RAM_22 = 0, \
      INIT_RAM_23 = 0, INIT_RAM_24 = 0, INIT_RAM_25 = 0, INIT_RAM_26 = 0, INIT_RAM_27 = 0, \
      INIT_RAM_28 = 0, INIT_RAM_29 = 0, INIT_RAM_2A = 0, INIT_RAM_2B = 0, INIT_RAM_2C = 0, \
      INIT_RAM_2D = 0, INIT_RAM_2E = 0, INIT_RAM_2F = 0, INIT_RAM_30 = 0, INIT_RAM_31 = 0, \
      INIT_RAM_32 = 0, INIT_RAM_33 = 0, INIT_RAM_34 = 0, INIT_RAM_35 = 0, INIT_RAM_36 = 0, \
      INIT_RAM_37 = 0, INIT_RAM_38 = 0, INIT_RAM_39 = 0, INIT_RAM_3A = 0, INIT_RAM_3B = 0, \
      INIT_RAM_3C = 0, INIT_RAM_3D = 0, INIT_RAM_3E = 0, INIT_RAM_3F = 0;

`define DUAL_PORT(NAME, BITS) \
module NAME ( \
    input CLKA, CEA, OCEA, RESETA, WREA, CLKB, CEB, OCEB, RESETB, WREB, \
    input [2:0] BLKSELA, BLKSELB, \
    input [13:0] ADA, ADB, \
    input [2*BITS-1:0] DIA, DIB, \
    output [2*BITS-1:0] DOA, DOB \
); \
  `PARAMETERS \
  parameter READ_MODE0 = 0, READ_MODE1 = 0, WRITE_MODE0 = 0, WRITE_MODE1 = 0; \
  ram_core #( \
      .BYTE(BITS), .WIDTH_A(BIT_WIDTH_0), .WIDTH_B(BIT_WIDTH_1), \
      .MODE_A(WRITE_MODE0), .MODE_B(WRITE_MODE1) \
  ) core ( \
      .clk(CLKA), \
      .enable_a(CEA), .write_a(WREA), .clear_a(RESETA), .address_a(ADA), .in_a(DIA), .out_a(DOA), \
      .enable_b(CEB), .write_b(WREB), .clear_b(RESETB), .address_b(ADB), .in_b(DIB), .out_b(DOB) \
  ); \
endmodule

`define SEMI_DUAL_PORT(NAME, BITS) \
module NAME ( \
    input CLKA, CEA, RESETA, CLKB, CEB, RESETB, OCE, \
    input [2:0] BLKSELA, BLKSELB, \
    input [13:0] ADA, ADB, \
    input [4*BITS-1:0] DI, \
    output [4*BITS-1:0] DO \
); \
  `PARAMETERS \
  parameter READ_MODE = 0; \
  ram_core #(.BYTE(BITS), .WIDTH_A(BIT_WIDTH_0), .WIDTH_B(BIT_WIDTH_1)) core ( \
      .clk(CLKA), \
      .enable_a(CEA), .write_a(1'b1), .clear_a(1'b0), .address_a(ADA), .in_a(DI), .out_a(), \
      .enable_b(CEB), .write_b(1'b0), .clear_b(RESETB), .address_b(ADB), .in_b(36'b0), .out_b(DO) \
  ); \
endmodule

`DUAL_PORT(DPB, 8)
`DUAL_PORT(DPX9B, 9)
`SEMI_DUAL_PORT(SDPB, 8)
`SEMI_DUAL_PORT(SDPX9B, 9)
