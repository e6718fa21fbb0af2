// SPDX-License-Identifier: MIT OR Apache-2.0
// Counts up through a network `noc` from endpoint `a` to endpoint `b`, which is on the clock `far`,
// and resets the network alone between bursts. No number may come twice, or out of turn.
module crossing_tb;

  reg clk = 1'b0, clk_far = 1'b0, rst = 1'b1, rst_far = 1'b1, sends = 1'b0;
  reg [31:0] sent = 0;
  wire ready, valid;
  wire [31:0] number;
  integer burst, beats = 0, wrong = 0;

  always #50 clk = !clk;
  always #68 clk_far = !clk_far;

  noc_ports network (
      .clk(clk), .rst(rst), .clk_far(clk_far), .rst_far(rst_far),
      .s_a_axis_tvalid(sends), .s_a_axis_tready(ready), .s_a_axis_tlast(1'b1),
      .s_a_axis_tdata(sent), .s_a_axis_tdest(1'b1),
      .m_b_axis_tvalid(valid), .m_b_axis_tready(1'b1), .m_b_axis_tdata(number)
  );

  always @(posedge clk) if (sends && ready) sent <= sent + 1;

  always @(posedge clk_far) begin
    if (valid === 1'b1 && number === beats) beats = beats + 1;
    else if (valid !== 1'b0) wrong = wrong + 1;
  end

  initial begin
    repeat (3) @(posedge clk_far);
    {rst, rst_far} <= 2'b00;
    for (burst = 0; burst < 200; burst = burst + 1) begin
      repeat (30) @(posedge clk);
      sends <= 1'b1;
      wait (sent == 11 * (burst + 1)) sends <= 1'b0;
      repeat (30 + burst % 7) @(posedge clk);
      rst <= 1'b1;
      @(posedge clk) rst <= 1'b0;
    end
    $display("%0d beats, %0d wrong", beats, wrong);
    $finish;
  end

endmodule
