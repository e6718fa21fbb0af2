// SPDX-License-Identifier: MIT OR Apache-2.0
// The behaviour that the block RAMs of the ECP5 and of Gowin share: two ports on 512 words of four
// bytes, with a bit address of which the low bits enable the bytes of a wide port.
// Both ports run on one clock, as they do in a network, and there are no first contents.
// A bit that one port writes while the other reads it comes out wrong, as it may on the part.
module ram_core #(
    parameter BYTE = 9, WIDTH_A = 18, WIDTH_B = 18,
    parameter MODE_A = 0, MODE_B = 0  // on a write, the output: 0 holds, 1 is new, 2 is old
) (
    input clk,
    input enable_a, write_a, clear_a, enable_b, write_b, clear_b,
    input [13:0] address_a, address_b,
    input [35:0] in_a, in_b,
    output reg [35:0] out_a, out_b
);

  function [5:0] offset(input integer width, input [13:0] address);
    offset = width >= BYTE ? BYTE * (address[4:3] & ~(width / BYTE - 1))
                           : BYTE * address[4:3] + (address[2:0] & ~(width - 1));
  endfunction

  function [35:0] written(input integer width, input [13:0] address);
    written = ~({36{1'b1}} << width) & (width <= BYTE ? {36{1'b1}} :
        {{BYTE{address[3]}}, {BYTE{address[2]}}, {BYTE{address[1]}}, {BYTE{address[0]}}});
  endfunction

  reg [35:0] words[0:511];

  wire [5:0] at_a = offset(WIDTH_A, address_a), at_b = offset(WIDTH_B, address_b);
  wire [35:0] mask_a = enable_a && write_a ? written(WIDTH_A, address_a) << at_a : 0;
  wire [35:0] mask_b = enable_b && write_b ? written(WIDTH_B, address_b) << at_b : 0;
  wire [35:0] old_a = words[address_a[13:5]], old_b = words[address_b[13:5]];
  wire [35:0] new_a = (old_a & ~mask_a) | ((in_a << at_a) & mask_a);
  wire [35:0] clash = {36{address_a[13:5] == address_b[13:5]}};
  wire [35:0] new_b = ((clash & new_a | ~clash & old_b) & ~mask_b) | ((in_b << at_b) & mask_b);
  wire [35:0] read_a = (MODE_A == 1 ? new_a : old_a) ^ (clash & mask_b);
  wire [35:0] read_b = (MODE_B == 1 ? new_b : old_b) ^ (clash & mask_a);

  always @(posedge clk) begin
    if (mask_a != 0) words[address_a[13:5]] <= new_a;
    if (mask_b != 0) words[address_b[13:5]] <= new_b;
    if (enable_a && (!write_a || MODE_A != 0)) out_a <= read_a >> at_a;
    if (enable_b && (!write_b || MODE_B != 0)) out_b <= read_b >> at_b;
    if (clear_a) out_a <= 0;
    if (clear_b) out_b <= 0;
  end

endmodule
