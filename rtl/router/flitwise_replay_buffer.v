// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps the packet that each VC is sending, and can then stand in for its buffer and send it again.
// Costs VCS * FLITS * WIDTH bits of memory, and a multiplexer.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_replay_buffer #(
    parameter VCS   = 2,
    parameter FLITS = 4,
    parameter WIDTH = 32
) (
    input  wire             clk,
    input  wire             rst,
    // To and from the buffer
    input  wire [  VCS-1:0] last_i,
    input  wire [WIDTH-1:0] flit_i,
    output wire [  VCS-1:0] pop_o,
    // Control
    input  wire [  VCS-1:0] again_i,   // read as a last flit is sent
    input  wire [  VCS-1:0] cancel_i,  // before a replay's first flit
    output wire [  VCS-1:0] replaying_o,
    // To and from the allocator and the crossbar
    output wire [  VCS-1:0] last_o,
    input  wire [  VCS-1:0] switch_grant_i,
    input  wire [  VCS-1:0] pop_i,
    output wire [WIDTH-1:0] flit_o
);

  localparam WORDS = VCS * FLITS;
  localparam SLOT_BITS = FLITS > 1 ? $clog2(FLITS) : 1;
  localparam ADDRESS_BITS = WORDS > 1 ? $clog2(WORDS) : 1;

  wire [VCS*SLOT_BITS-1:0] slots;
  wire [ ADDRESS_BITS-1:0] address;
  wire [        WIDTH-1:0] kept;
  wire                     replays = |(replaying_o & switch_grant_i);

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg [SLOT_BITS-1:0] slot_q, last_slot_q;
      reg                 replaying_q;

      wire ends = pop_i[v] && last_o[v];

      assign slots[v*SLOT_BITS+:SLOT_BITS] = slot_q;
      assign replaying_o[v] = replaying_q;
      assign last_o[v] = replaying_q ? slot_q == last_slot_q : last_i[v];
      assign pop_o[v] = pop_i[v] && !replaying_q;

      always @(posedge clk) begin
        if (rst || ends) slot_q <= {SLOT_BITS{1'b0}};
        else if (pop_i[v]) slot_q <= slot_q + 1'b1;

        if (!replaying_q) last_slot_q <= slot_q;

        if (rst || cancel_i[v]) replaying_q <= 1'b0;
        else if (ends) replaying_q <= again_i[v];
      end
    end
  endgenerate

  flitwise_lane_address #(
      .VCS(VCS), .DEPTH(FLITS), .SLOT_BITS(SLOT_BITS), .ADDRESS_BITS(ADDRESS_BITS)
  ) place (.lane_i(switch_grant_i), .slots_i(slots), .address_o(address));

  // Whatever is at the front is written, and a slot is left only once its flit is sent.
  flitwise_memory #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS), .WORDS(WORDS)) flits (
      .clk            (clk),
      .write_i        (!replays),
      .write_address_i(address),
      .write_data_i   (flit_i),
      .read_address_i (address),
      .read_data_o    (kept)
  );

  assign flit_o = replays ? kept : flit_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
