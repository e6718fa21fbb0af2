// SPDX-License-Identifier: MIT OR Apache-2.0
// The buffers of one link: a FIFO for each VC, over shared memories.
// Credits rule out overflow, so nothing here counts flits. A flit's route and `last` go into a
// narrow memory of their own, one slot early: so the address that reads the front flit also reads
// the control of the flit behind it, which is what the front register loads next.
// Costs VCS * DEPTH * WIDTH bits of memory; an ECP5's LUT RAM holds 16 slots as cheaply as one.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_input_buffer #(
    parameter VCS       = 2,
    parameter DEPTH     = 4,
    parameter WIDTH     = 32,
    parameter EXITS     = 4,   // the routes that a flit can take
    parameter TAIL_BITS = 1    // with 2, `last_i` and `last_o` have the marks in their upper halves
) (
    input  wire                     clk,
    input  wire                     rst,
    // From the link and the route unit
    input  wire [          VCS-1:0] valid_i,    // one-hot: the VC of the arriving flit
    input  wire [    TAIL_BITS-1:0] last_i,
    input  wire [        EXITS-1:0] exit_i,     // its route, one-hot
    input  wire [        WIDTH-1:0] flit_i,
    output wire [          VCS-1:0] credit_o,
    // To and from the allocator; VC v has slice v
    output wire [    VCS*EXITS-1:0] request_o,
    output wire [    VCS*EXITS-1:0] wants_o,    // the look-ahead requests
    output wire [TAIL_BITS*VCS-1:0] last_o,
    output wire [          VCS-1:0] present_o,  // the VC holds a flit, or one is arriving
    input  wire [          VCS-1:0] turn_i,     // the switch grant: the VC that is read
    input  wire [          VCS-1:0] pop_i,      // only ever the VC that is read
    // To the crossbar
    output wire [        WIDTH-1:0] flit_o
);

  localparam WORDS = VCS * DEPTH;
  localparam SLOT_BITS = DEPTH > 1 ? $clog2(DEPTH) : 1;
  localparam ADDRESS_BITS = WORDS > 1 ? $clog2(WORDS) : 1;
  localparam EXIT_BITS = EXITS > 1 ? $clog2(EXITS) : 1;

  wire [VCS*SLOT_BITS-1:0] newest_slots, free_slots, front_slots;
  wire [ ADDRESS_BITS-1:0] newest_address, free_address, front_address;
  wire [    EXIT_BITS-1:0] exit_number, stored_exit;
  wire [    TAIL_BITS-1:0] stored_last;
  reg  [          VCS-1:0] credit_q;

  genvar b, e, v;
  generate
    for (b = 0; b < EXIT_BITS; b = b + 1) begin : encode
      wire [EXITS-1:0] has_bit;

      for (e = 0; e < EXITS; e = e + 1) begin : way
        assign has_bit[e] = ((e >> b) & 1) != 0;
      end
      assign exit_number[b] = |(exit_i & has_bit);
    end
  endgenerate

  flitwise_lane_address #(
      .VCS(VCS), .DEPTH(DEPTH), .SLOT_BITS(SLOT_BITS), .ADDRESS_BITS(ADDRESS_BITS)
  )
      newest (.lane_i(valid_i), .slots_i(newest_slots), .address_o(newest_address)),
      free   (.lane_i(valid_i), .slots_i(free_slots),   .address_o(free_address)),
      oldest (.lane_i(turn_i),  .slots_i(front_slots),  .address_o(front_address));

  flitwise_memory #(.WIDTH(WIDTH), .ADDRESS_BITS(ADDRESS_BITS), .WORDS(WORDS)) flits (
      .clk            (clk),
      .write_i        (|valid_i),
      .write_address_i(free_address),
      .write_data_i   (flit_i),
      .read_address_i (front_address),
      .read_data_o    (flit_o)
  );

  flitwise_memory #(
      .WIDTH(EXIT_BITS + TAIL_BITS), .ADDRESS_BITS(ADDRESS_BITS), .WORDS(WORDS)
  ) control (
      .clk            (clk),
      .write_i        (|valid_i),
      .write_address_i(newest_address),
      .write_data_i   ({last_i, exit_number}),
      .read_address_i (front_address),
      .read_data_o    ({stored_last, stored_exit})
  );

  generate
    for (v = 0; v < VCS; v = v + 1) begin : lane
      localparam [EXITS-1:0] FIRST_EXIT = 1;

      wire [SLOT_BITS-1:0] newest_slot, front_slot, second_slot;
      reg  [TAIL_BITS-1:0] last_q;    // only a tail can have a mark
      reg                  queued_q;  // there is a flit behind the front
      wire [    EXITS-1:0] request;
      wire                 load, occupied, has_third;

      wire                 next_valid = queued_q || valid_i[v];
      wire [EXIT_BITS-1:0] next_exit  = queued_q ? stored_exit : exit_number;

      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(SLOT_BITS), .BEHIND(1)) write_counter (
          .clk   (clk),
          .rst   (rst),
          .step_i(valid_i[v]),
          .slot_o(newest_slot),
          .next_o(free_slots[v*SLOT_BITS+:SLOT_BITS])
      );

      flitwise_slot_counter #(.DEPTH(DEPTH), .BITS(SLOT_BITS), .BEHIND(0)) read_counter (
          .clk   (clk),
          .rst   (rst),
          .step_i(pop_i[v]),
          .slot_o(front_slot),
          .next_o(second_slot)
      );

      flitwise_differs #(.BITS(SLOT_BITS)) ends (.a_i(second_slot), .b_i(newest_slot), .differs_o(has_third));

      flitwise_front #(.EXITS(EXITS)) front (
          .clk         (clk),
          .rst         (rst),
          .next_valid_i(next_valid),
          .next_exit_i ((FIRST_EXIT << next_exit) & {EXITS{next_valid}}),
          .pop_i       (pop_i[v]),
          .load_o      (load),
          .occupied_o  (occupied),
          .request_o   (request)
      );

      always @(posedge clk) begin
        if (rst) last_q <= {TAIL_BITS{1'b0}};
        else if (load) last_q <= queued_q ? stored_last & {TAIL_BITS{stored_last[0]}} : last_i;

        if (rst) queued_q <= 1'b0;
        else if (valid_i[v] ? occupied && !pop_i[v] : pop_i[v] && queued_q) queued_q <= valid_i[v] || has_third;
      end

      // Choosing a VC takes a cycle too, so with several the arbiters hear of a flit while it is
      // still on the link. With one, that would cost more clock than it gains throughput.
      wire is_heard_early = VCS > 1 && !occupied && valid_i[v];

      assign wants_o[v*EXITS+:EXITS]              = request | (exit_i & {EXITS{is_heard_early}});
      assign request_o[v*EXITS+:EXITS]            = request;
      assign present_o[v]                         = occupied || valid_i[v];
      assign newest_slots[v*SLOT_BITS+:SLOT_BITS] = newest_slot;
      assign front_slots[v*SLOT_BITS+:SLOT_BITS]  = front_slot;

      for (b = 0; b < TAIL_BITS; b = b + 1) begin : tail
        assign last_o[b*VCS+v] = last_q[b];
      end
    end
  endgenerate

  always @(posedge clk) credit_q <= rst ? {VCS{1'b0}} : pop_i;

  assign credit_o = credit_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
