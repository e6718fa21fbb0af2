// SPDX-License-Identifier: MIT OR Apache-2.0
// The buffers of one link: a FIFO, or lane, for each VC, over shared memories.
// Credits rule out overflow, so nothing here counts flits. A flit's exit and `last` go into a
// narrow memory of their own, which is read one slot ahead to fill the lane's front register.
// Costs VCS * DEPTH * WIDTH bits of memory; an ECP5's LUT RAM holds 16 slots as cheaply as one.
module flitwise_input_buffer #(
    parameter VCS   = 2,
    parameter DEPTH = 4,
    parameter WIDTH = 32,
    parameter EXITS = 4
) (
    input  wire                 clk,
    input  wire                 rst,
    // From the link and the route unit
    input  wire [      VCS-1:0] valid_i,    // one-hot: the VC of the arriving flit
    input  wire                 last_i,
    input  wire [    EXITS-1:0] exit_i,     // one-hot
    input  wire [    WIDTH-1:0] flit_i,
    output wire [      VCS-1:0] credit_o,
    // To and from the allocator; lane v has slice v
    output wire [VCS*EXITS-1:0] request_o,
    output wire [VCS*EXITS-1:0] wants_o,
    output wire [      VCS-1:0] last_o,
    output wire [      VCS-1:0] present_o,  // the lane holds a flit, or one is arriving
    input  wire [      VCS-1:0] turn_i,     // one-hot: the lane that is read
    input  wire [      VCS-1:0] pop_i,      // only ever the lane that is read
    // To the crossbar
    output wire [    WIDTH-1:0] flit_o
);

  localparam WORDS = VCS * DEPTH;
  localparam SLOT_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam ADDRESS_BITS = WORDS > 1 ? $clog2(WORDS) : 1;
  localparam EXIT_BITS = EXITS > 1 ? $clog2(EXITS) : 1;

  function [EXIT_BITS-1:0] exit_number(input [EXITS-1:0] one_hot);
    integer i;
    begin
      exit_number = {EXIT_BITS{1'b0}};
      for (i = 1; i < EXITS; i = i + 1)
        exit_number = exit_number | (i[EXIT_BITS-1:0] & {EXIT_BITS{one_hot[i]}});
    end
  endfunction

  // Where the chosen lane's slot is in the memories. With none chosen it is lane 0's.
  function [ADDRESS_BITS-1:0] address(input [VCS-1:0] chosen, input [VCS*SLOT_BITS-1:0] slots);
    integer i, base;
    reg [ADDRESS_BITS-1:0] slot;
    begin
      address = {ADDRESS_BITS{1'b0}};
      for (i = 0; i < VCS; i = i + 1) begin
        slot = {ADDRESS_BITS{1'b0}};
        slot[SLOT_BITS-1:0] = slots[i*SLOT_BITS+:SLOT_BITS];
        base = i * DEPTH;
        if (i == 0 || chosen[i] && base < WORDS)
          address = DEPTH == 1 << SLOT_BITS ? base[ADDRESS_BITS-1:0] | slot
                                            : base[ADDRESS_BITS-1:0] + slot;
      end
    end
  endfunction

  wire [VCS*SLOT_BITS-1:0] write_slots, next_slots, front_slots;
  wire [ ADDRESS_BITS-1:0] write_address = address(valid_i, write_slots);
  wire [    EXIT_BITS-1:0] stored_exit;
  wire                     stored_last;
  reg  [          VCS-1:0] credit_q;

  flitwise_memory #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS), .WORDS(WORDS)) flits (
      .clk            (clk),
      .write_i        (|valid_i),
      .write_address_i(write_address),
      .write_data_i   (flit_i),
      .read_address_i (address(turn_i, front_slots)),
      .read_data_o    (flit_o)
  );

  flitwise_memory #(.WIDTH(EXIT_BITS + 1), .ADDRESS_BITS(ADDRESS_BITS), .WORDS(WORDS)) control (
      .clk            (clk),
      .write_i        (|valid_i),
      .write_address_i(write_address),
      .write_data_i   ({last_i, exit_number(exit_i)}),
      .read_address_i (address(turn_i, next_slots)),
      .read_data_o    ({stored_last, stored_exit})
  );

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : lane
      localparam [EXITS-1:0] FIRST_EXIT = 1;

      wire [SLOT_BITS-1:0] write_slot, next_slot;
      (* init = {SLOT_BITS{1'b0}} *)  // for the same reason as in the slot counter
      reg  [SLOT_BITS-1:0] front_slot_q;
      reg                  last_q;
      wire [    EXITS-1:0] request;
      wire                 load, occupied;

      // At most DEPTH - 1 flits stand behind the front one, so equal slots mean none.
      wire             queued     = write_slot != next_slot;
      wire             next_valid = queued || valid_i[v];
      wire [EXITS-1:0] arriving   = exit_i & {EXITS{valid_i[v]}};

      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(SLOT_BITS)) write_counter (
          .clk   (clk),
          .rst   (rst),
          .step_i(valid_i[v]),
          .slot_o(write_slot)
      );

      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(SLOT_BITS)) next_counter (
          .clk   (clk),
          .rst   (rst),
          .step_i(load && next_valid),
          .slot_o(next_slot)
      );

      flitwise_front #(.EXITS(EXITS)) front (
          .clk         (clk),
          .rst         (rst),
          .next_valid_i(next_valid),
          .next_exit_i (queued ? FIRST_EXIT << stored_exit : arriving),
          .pop_i       (pop_i[v]),
          .load_o      (load),
          .occupied_o  (occupied),
          .request_o   (request)
      );

      always @(posedge clk) begin
        if (load) begin
          front_slot_q <= next_slot;
          last_q       <= queued ? stored_last : last_i;
        end
      end

      // Choosing a VC takes a cycle too, so with several the arbiters hear of a flit while it is
      // still on the link. With one, that would cost more clock than it gains throughput.
      assign wants_o[v*EXITS+:EXITS]   = occupied || VCS == 1 ? request : arriving;
      assign request_o[v*EXITS+:EXITS] = request;
      assign last_o[v]    = last_q;
      assign present_o[v] = occupied || valid_i[v];
      assign write_slots[v*SLOT_BITS+:SLOT_BITS] = write_slot;
      assign next_slots[v*SLOT_BITS+:SLOT_BITS]  = next_slot;
      assign front_slots[v*SLOT_BITS+:SLOT_BITS] = front_slot_q;
    end
  endgenerate

  always @(posedge clk) credit_q <= rst ? {VCS{1'b0}} : pop_i;

  assign credit_o = credit_q;

endmodule
