// SPDX-License-Identifier: MIT OR Apache-2.0
// A block RAM as a pipelined Wishbone target that never stalls.
module ram #(
    parameter BYTES    = 8192,
    parameter CONTENTS = "program.hex"
) (
    input  wire        clk,
    input  wire        stb_i,
    input  wire        we_i,
    input  wire [31:0] adr_i,
    input  wire [ 3:0] sel_i,
    input  wire [31:0] dat_w_i,
    output reg         ack_o,
    output reg  [31:0] dat_r_o
);

  reg  [             31:0] words_q[0:BYTES/4-1];
  wire [$clog2(BYTES)-3:0] word = adr_i[$clog2(BYTES)-1:2];
  integer b;

  initial $readmemh(CONTENTS, words_q);

  always @(posedge clk) begin
    for (b = 0; b < 4; b = b + 1) if (stb_i && we_i && sel_i[b]) words_q[word][8*b+:8] <= dat_w_i[8*b+:8];
    if (!we_i) dat_r_o <= words_q[word];
    ack_o <= stb_i;
  end

endmodule
