// SPDX-License-Identifier: MIT OR Apache-2.0
// One write port and one unclocked read port, never reset: LUT RAM where the part has it.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_memory #(
    parameter WIDTH        = 32,
    parameter ADDRESS_BITS = 2,
    parameter WORDS        = 4
) (
    input  wire                    clk,
    input  wire                    write_i,
    input  wire [ADDRESS_BITS-1:0] write_address_i,
    input  wire [       WIDTH-1:0] write_data_i,
    input  wire [ADDRESS_BITS-1:0] read_address_i,
    output wire [       WIDTH-1:0] read_data_o
);

  // Quartus makes flip-flops of it unless told otherwise, and Yosys refuses this style.
`ifdef ALTERA_RESERVED_QIS
  (* ramstyle = "MLAB, no_rw_check" *)
`endif
  reg [WIDTH-1:0] words_q[0:WORDS-1];

  always @(posedge clk) if (write_i) words_q[write_address_i] <= write_data_i;

  assign read_data_o = words_q[read_address_i];

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
