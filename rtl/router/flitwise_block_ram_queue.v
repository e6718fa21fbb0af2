// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps the flits behind each VC's front in one block RAM, with the ports of the register queue.
// Such a RAM answers a cycle late, so a pop reads the flit two behind the front, which is then the
// second. A flit that is the second as it arrives goes to a register instead, and so no word is
// ever needed in the cycle in which it is written.
// Costs VCS * DEPTH * WIDTH bits of RAM, and WIDTH flip-flops for each VC.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_block_ram_queue #(
    parameter VCS        = 2,
    parameter DEPTH      = 64,
    parameter WIDTH      = 35,
    parameter COUNT_BITS = 6
) (
    input  wire                      clk,
    input  wire                      rst,
    input  wire [           VCS-1:0] valid_i,
    input  wire [         WIDTH-1:0] word_i,
    input  wire [VCS*COUNT_BITS-1:0] behind_i,
    input  wire [           VCS-1:0] turn_i,
    input  wire [           VCS-1:0] pop_i,
    output wire [     VCS*WIDTH-1:0] next_o
);

  localparam WORDS = VCS * DEPTH > 1 ? VCS * DEPTH : 2;
  localparam ADDRESS_BITS = $clog2(WORDS);

  wire [VCS*COUNT_BITS-1:0] write_slots, read_slots;
  wire [  ADDRESS_BITS-1:0] write_address, read_address;
  reg  [         WIDTH-1:0] read_q;

  (* ram_style = "block", no_rw_check *)
  reg [WIDTH-1:0] words_q[0:WORDS-1];

  flitwise_lane_address #(
      .VCS(VCS), .DEPTH(DEPTH), .SLOT_BITS(COUNT_BITS), .ADDRESS_BITS(ADDRESS_BITS)
  )
      writing (.lane_i(valid_i), .slots_i(write_slots), .address_o(write_address)),
      reading (.lane_i(turn_i),  .slots_i(read_slots),  .address_o(read_address));

  // A lone VC leaves its second flit in the RAM's own register. Several must share that one.
  always @(posedge clk) begin
    if (|valid_i) words_q[write_address] <= word_i;
    if (VCS > 1 || |pop_i) read_q <= words_q[read_address];
  end

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : lane
      wire [COUNT_BITS-1:0] behind = behind_i[v*COUNT_BITS+:COUNT_BITS];
      wire [COUNT_BITS-1:0] unused_next, unused_slot;
      reg  [     WIDTH-1:0] second_q;
      reg                   was_read_q;  // the second flit is the RAM's answer

      wire             arrives_second = behind == 0 || (behind == 1 && pop_i[v]);
      wire [WIDTH-1:0] second         = was_read_q ? read_q : second_q;

      // Flit n is kept in slot n - 1, which puts the one to read a step after the front's number.
      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(COUNT_BITS), .BEHIND(1)) write_counter (
          .clk   (clk),
          .rst   (rst),
          .step_i(valid_i[v]),
          .slot_o(write_slots[v*COUNT_BITS+:COUNT_BITS]),
          .next_o(unused_next)
      );

      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(COUNT_BITS), .BEHIND(0)) read_counter (
          .clk   (clk),
          .rst   (rst),
          .step_i(pop_i[v]),
          .slot_o(unused_slot),
          .next_o(read_slots[v*COUNT_BITS+:COUNT_BITS])
      );

      always @(posedge clk) begin
        was_read_q <= !arrives_second && (pop_i[v] || (VCS == 1 && was_read_q));

        if (arrives_second) second_q <= word_i;
        else if (VCS > 1) second_q <= second;
      end

      assign next_o[v*WIDTH+:WIDTH] = behind == 0 ? word_i : second;
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
