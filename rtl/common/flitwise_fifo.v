// SPDX-License-Identifier: MIT OR Apache-2.0
// A FIFO on one clock, whose oldest word shows without a read. Its user pushes only when it is
// not full, and pops only when it is not empty. Costs DEPTH * WIDTH bits of memory.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_fifo #(
    parameter WIDTH = 34,
    parameter DEPTH = 4
) (
    input  wire             clk,
    input  wire             rst,
    input  wire             push_i,
    input  wire [WIDTH-1:0] word_i,
    output wire             full_o,
    input  wire             pop_i,
    output wire [WIDTH-1:0] word_o,
    output wire             empty_o
);

  localparam BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;

  wire [BITS-1:0] free_slot, next_free_slot, oldest_slot, next_oldest_slot;
  reg             full_q, empty_q;

  flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(BITS), .BEHIND(0))
      writes (.clk(clk), .rst(rst), .step_i(push_i), .slot_o(free_slot),   .next_o(next_free_slot)),
      reads  (.clk(clk), .rst(rst), .step_i(pop_i),  .slot_o(oldest_slot), .next_o(next_oldest_slot));

  flitwise_memory #(.WIDTH(WIDTH), .ADDRESS_BITS(BITS), .WORDS(DEPTH)) words (
      .clk            (clk),
      .write_i        (!full_q),
      .write_address_i(free_slot),
      .write_data_i   (word_i),
      .read_address_i (oldest_slot),
      .read_data_o    (word_o)
  );

  always @(posedge clk) begin
    if (rst) begin
      full_q  <= 1'b0;
      empty_q <= 1'b1;
    end else if (push_i != pop_i) begin
      full_q  <= push_i && next_free_slot == oldest_slot;
      empty_q <= pop_i && next_oldest_slot == free_slot;
    end
  end

  assign full_o  = full_q;
  assign empty_o = empty_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
