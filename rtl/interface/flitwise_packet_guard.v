// SPDX-License-Identifier: MIT OR Apache-2.0
// Keeps packets whole between a sender and a receiver that are reset apart from each other.
// If the sender is reset in mid-packet, the receiver gets a last beat with only the highest bit
// set. If the receiver is, the rest of the packet is taken and dropped. So is one for no endpoint.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_packet_guard #(
    parameter WIDTH    = 33,
    parameter ID_WIDTH = 4
) (
    input  wire                clk,
    // The sender's side
    input  wire                from_rst_i,
    input  wire                valid_i,
    output wire                ready_o,
    input  wire                last_i,
    input  wire [ID_WIDTH-1:0] id_i,
    input  wire [   WIDTH-1:0] payload_i,
    input  wire                known_i,    // read on a packet's first beat only
    output wire                bad_dest_o,
    // The receiver's side. It must take a beat at once or not at all, as a FIFO does.
    input  wire                to_rst_i,
    input  wire                discard_i,  // only with to_rst_i: drop whole packets too
    output wire                valid_o,
    input  wire                ready_i,
    output wire                last_o,
    output wire [ID_WIDTH-1:0] id_o,
    output wire [   WIDTH-1:0] payload_o
);

  reg                from_open_q, to_open_q, closing_q;
  reg                known_q, bad_dest_q;
  reg [ID_WIDTH-1:0] id_q;

  wire known = from_open_q ? known_q : known_i;
  wire drops = discard_i || (from_open_q && !to_open_q);
  wire taken = valid_i && ready_o;

  assign ready_o    = !from_rst_i && (drops || (ready_i && !to_rst_i && !closing_q));
  assign valid_o    = !to_rst_i && (closing_q || (valid_i && known && !drops && !from_rst_i));
  assign last_o     = last_i || closing_q;
  assign id_o       = closing_q ? id_q : id_i;
  assign payload_o  = closing_q ? {1'b1, {WIDTH - 1{1'b0}}} : payload_i;
  assign bad_dest_o = bad_dest_q && !from_rst_i;

  always @(posedge clk) begin
    if (from_rst_i) from_open_q <= 1'b0;
    else if (taken) from_open_q <= !last_i;

    if (to_rst_i) to_open_q <= 1'b0;
    else if (valid_o && ready_i) to_open_q <= !last_o;

    if (taken) {known_q, id_q} <= {known, id_i};

    closing_q  <= !to_rst_i && (closing_q ? !ready_i : from_rst_i && to_open_q);
    bad_dest_q <= taken && last_i && !known;
  end

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
