// SPDX-License-Identifier: MIT OR Apache-2.0
// The input buffer of an endpoint: takes an AXI4-Stream, one beat at a time. The sender holds the
// rest of its packet anyway, so a FIFO here would cost LUTs and carry nothing more.
// Every beat gets the route of its packet's first, and packets for no endpoint are discarded.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_ingress #(
    parameter DATA_WIDTH   = 32,
    parameter HEADER_WIDTH = 4,
    parameter EXITS        = 5
) (
    input  wire                    clk,
    input  wire                    rst,
    input  wire                    tvalid_i,
    output wire                    tready_o,    // from flip-flops and rst alone
    input  wire                    tlast_i,
    input  wire [  DATA_WIDTH-1:0] tdata_i,
    output wire                    bad_dest_o,
    // From tdest, and read on a packet's first beat only
    input  wire                    known_i,
    input  wire [HEADER_WIDTH-1:0] header_i,
    // To and from the route unit
    output wire [HEADER_WIDTH-1:0] routed_o,    // the header of the beat on offer
    input  wire [       EXITS-1:0] exit_i,      // one-hot
    // To and from the allocator
    output wire [       EXITS-1:0] request_o,
    output wire                    last_o,
    input  wire                    pop_i,
    // To the crossbar
    output wire [HEADER_WIDTH-1:0] header_o,
    output wire [  DATA_WIDTH-1:0] data_o
);

  reg                    first_q;  // the last beat taken ended its packet
  reg                    known_q;
  reg                    bad_dest_q;
  reg [HEADER_WIDTH-1:0] header_q;

  // As gates, so that synthesis removes `known_q` when every tdest is an endpoint.
  wire known = (first_q && known_i) || (!first_q && known_q);
  wire valid = tvalid_i && known;
  wire load, unused_occupied, front_slot, spare_slot;

  flitwise_front #(.EXITS(EXITS)) front (
      .clk         (clk),
      .rst         (rst),
      .next_valid_i(valid),
      .next_exit_i (exit_i & {EXITS{valid}}),
      .pop_i       (pop_i),
      .load_o      (load),
      .occupied_o  (unused_occupied),
      .request_o   (request_o)
  );

  // `load` comes too late to enable a wide register. So every beat on offer is written to a spare
  // slot, and `load` only makes that slot the front. That costs two words of memory.
  flitwise_slot_counter #(.DEPTH(2), .BITS(1), .BEHIND(0)) slots (
      .clk   (clk),
      .rst   (rst),
      .step_i(load),
      .slot_o(front_slot),
      .next_o(spare_slot)
  );

  flitwise_memory #(.WIDTH(DATA_WIDTH), .ADDRESS_BITS(1), .WORDS(2)) beats (
      .clk            (clk),
      .write_i        (1'b1),
      .write_address_i(spare_slot),
      .write_data_i   (tdata_i),
      .read_address_i (front_slot),
      .read_data_o    (data_o)
  );

  // The next header and the next `first_q` are written as gates, since synthesis would fold a
  // multiplexer into the enable, and make that later still.
  assign routed_o = (header_i & {HEADER_WIDTH{first_q}}) | (header_q & {HEADER_WIDTH{!first_q}});

  always @(posedge clk) begin
    if (rst) first_q <= 1'b1;
    else if (load) first_q <= (tvalid_i && tlast_i) || (!tvalid_i && first_q);

    if (load) header_q <= routed_o;
    if (first_q) known_q <= known_i;

    bad_dest_q <= !rst && load && tvalid_i && tlast_i && !known;
  end

  assign tready_o   = load && !rst;
  assign bad_dest_o = bad_dest_q && !rst;
  assign last_o     = first_q;
  assign header_o   = header_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
