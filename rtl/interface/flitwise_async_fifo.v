// SPDX-License-Identifier: MIT OR Apache-2.0
// A FIFO between two clocks. Its two resets must come from one reset crossing.
// Eight words carry a word in each cycle of the slower clock.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_async_fifo #(
    parameter WIDTH        = 38,
    parameter ADDRESS_BITS = 3   // at least 2
) (
    input  wire             write_clk,
    input  wire             write_rst,
    input  wire             valid_i,
    output wire             ready_o,
    input  wire [WIDTH-1:0] word_i,
    input  wire             read_clk,
    input  wire             read_rst,
    output wire             valid_o,
    input  wire             ready_i,
    output wire [WIDTH-1:0] word_o
);

  // In Gray code, two counts that are a whole round apart differ in just these bits.
  localparam [ADDRESS_BITS:0] ROUND = 3 << (ADDRESS_BITS - 1);

  wire [ADDRESS_BITS-1:0] free_slot, oldest_slot;
  wire [  ADDRESS_BITS:0] written, seen_written, read, seen_read;

  flitwise_gray_count #(.BITS(ADDRESS_BITS + 1)) writes (
      .clk       (write_clk),
      .rst       (write_rst),
      .step_i    (valid_i && ready_o),
      .slot_o    (free_slot),
      .gray_o    (written),
      .far_clk   (read_clk),
      .far_rst   (read_rst),
      .far_gray_o(seen_written)
  );

  flitwise_gray_count #(.BITS(ADDRESS_BITS + 1)) reads (
      .clk       (read_clk),
      .rst       (read_rst),
      .step_i    (valid_o && ready_i),
      .slot_o    (oldest_slot),
      .gray_o    (read),
      .far_clk   (write_clk),
      .far_rst   (write_rst),
      .far_gray_o(seen_read)
  );

  // A free slot is written whether or not the word is valid, which keeps valid_i off the enable.
  flitwise_memory #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS), .WORDS(1 << ADDRESS_BITS)) crossing_words (
      .clk            (write_clk),
      .write_i        (ready_o),
      .write_address_i(free_slot),
      .write_data_i   (word_i),
      .read_address_i (oldest_slot),
      .read_data_o    (word_o)
  );

  assign ready_o = !write_rst && (written ^ seen_read) != ROUND;
  assign valid_o = !read_rst && read != seen_written;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
