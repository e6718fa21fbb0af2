// SPDX-License-Identifier: MIT OR Apache-2.0
// A design round the network of noc.toml. One endpoint counts up and one counts down, and both send
// their numbers to a third. That one blinks the first LED as they come in, and lights the second if
// a number is ever out of turn.
`include "noc_endpoints.vh"

module counters (
    input  wire       clk,
    input  wire       rst,
    output wire [1:0] led
);

  localparam W = `NOC_DATA_WIDTH;

  reg  [            W-1:0] up_q, down_q, next_up_q, next_down_q;
  reg  [             22:0] received_q;
  reg                      wrong_q;
  wire                     up_ready, down_ready, valid;
  wire [            W-1:0] number;
  wire [`NOC_ID_WIDTH-1:0] sender;

  // Each number is a packet of one beat. Outputs that are not needed are left out.
  noc_ports network (
      .clk                  (clk),
      .rst                  (rst),
      .s_up_axis_tvalid     (1'b1),
      .s_up_axis_tready     (up_ready),
      .s_up_axis_tlast      (1'b1),
      .s_up_axis_tdata      (up_q),
      .s_up_axis_tdest      (`NOC_ENDPOINT_DISPLAY),
      .m_up_axis_tready     (1'b1),
      .s_down_axis_tvalid   (1'b1),
      .s_down_axis_tready   (down_ready),
      .s_down_axis_tlast    (1'b1),
      .s_down_axis_tdata    (down_q),
      .s_down_axis_tdest    (`NOC_ENDPOINT_DISPLAY),
      .m_down_axis_tready   (1'b1),
      .s_display_axis_tvalid(1'b0),
      .s_display_axis_tlast (1'b0),
      .s_display_axis_tdata ({W{1'b0}}),
      .s_display_axis_tdest (`NOC_ENDPOINT_UP),
      .m_display_axis_tvalid(valid),
      .m_display_axis_tready(1'b1),
      .m_display_axis_tdata (number),
      .m_display_axis_tid   (sender)
  );

  wire is_up = sender == `NOC_ENDPOINT_UP;

  always @(posedge clk) begin
    if (up_ready) up_q <= up_q + 1'b1;
    if (down_ready) down_q <= down_q - 1'b1;
    if (valid) begin
      if (is_up) next_up_q <= number + 1'b1;
      else next_down_q <= number - 1'b1;
      if (number != (is_up ? next_up_q : next_down_q)) wrong_q <= 1'b1;
      received_q <= received_q + 1'b1;
    end
    if (rst) {up_q, down_q, next_up_q, next_down_q, received_q, wrong_q} <= 0;
  end

  assign led = {wrong_q, received_q[22]};

endmodule
