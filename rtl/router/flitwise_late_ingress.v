// SPDX-License-Identifier: MIT OR Apache-2.0
// The ingress for a crossbar that reads its inputs a cycle late. `tready_o` comes too late to enable a wide
// register, so one register takes every beat on offer, and a second takes that a cycle later if it was
// accepted. The other ports mean what they do on the plain ingress.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_late_ingress #(
    parameter DATA_WIDTH   = 32,
    parameter HEADER_WIDTH = 4,
    parameter EXITS        = 5
) (
    input  wire                    clk,
    input  wire                    rst,
    input  wire                    tvalid_i,
    output wire                    tready_o,
    input  wire                    tlast_i,
    input  wire [  DATA_WIDTH-1:0] tdata_i,
    output wire                    bad_dest_o,
    input  wire                    known_i,
    input  wire [HEADER_WIDTH-1:0] header_i,
    output wire [HEADER_WIDTH-1:0] routed_o,
    input  wire [       EXITS-1:0] exit_i,
    output wire [       EXITS-1:0] request_o,
    output wire                    last_o,
    input  wire                    pop_i,
    output wire [HEADER_WIDTH-1:0] header_o,
    output wire [  DATA_WIDTH-1:0] data_o,     // one of the next two, which costs a LUT a bit if it is used
    output reg  [  DATA_WIDTH-1:0] offered_o,  // the beat that was on offer in the last cycle
    output reg  [  DATA_WIDTH-1:0] late_o,     // the front of the last cycle
    output reg                     is_new_o    // the front is the former
);

  wire unused_data;

  flitwise_ingress #(.DATA_WIDTH(1), .HEADER_WIDTH(HEADER_WIDTH), .EXITS(EXITS)) control (
      .clk       (clk),
      .rst       (rst),
      .tvalid_i  (tvalid_i),
      .tready_o  (tready_o),
      .tlast_i   (tlast_i),
      .tdata_i   (1'b0),
      .bad_dest_o(bad_dest_o),
      .known_i   (known_i),
      .header_i  (header_i),
      .routed_o  (routed_o),
      .exit_i    (exit_i),
      .request_o (request_o),
      .last_o    (last_o),
      .pop_i     (pop_i),
      .header_o  (header_o),
      .data_o    (unused_data)
  );

  always @(posedge clk) begin
    offered_o <= tdata_i;
    is_new_o  <= tready_o;
    if (is_new_o) late_o <= offered_o;
  end

  assign data_o = is_new_o ? offered_o : late_o;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
