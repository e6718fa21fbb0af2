// SPDX-License-Identifier: MIT OR Apache-2.0
// Checks a generated network `noc` under a four-state simulator, which Verilator is not.
//
// Registers start as X, reset lasts one cycle, and every input that the network must ignore is X.
// Receivers start not ready and wait for tvalid; some packets go to no endpoint; and a second
// reset comes in mid-packet. A beat carries its packet's number within its pair, its place and
// its packet's length. The last line printed is PASS or FAIL.
module four_state_tb;
  parameter E = 4;
  parameter IN_ORDER = 1;

  localparam A = E > 1 ? $clog2(E) : 1;
  localparam W = 32;
  localparam WAKE_AT = 60, RESET_AT = 200, STOP_AT = 500, END_AT = 1500;

  reg clk = 0;
  reg rst = 1;
  reg [E-1:0] s_valid = 0, s_last, willing = 0;
  reg [E*W-1:0] s_data;
  reg [E*A-1:0] s_dest;
  wire [E-1:0] s_ready, m_valid, m_last, bad_dest;
  wire [E*W-1:0] m_data;
  wire [E*A-1:0] m_id;
  wire [E-1:0] m_ready = (willing & m_valid) | (~m_valid & {E{1'bx}});

  noc network (
      .clk(clk), .rst(rst), .bad_dest(bad_dest),
      .s_axis_tvalid(s_valid), .s_axis_tready(s_ready), .s_axis_tlast(s_last),
      .s_axis_tdata(s_data), .s_axis_tdest(s_dest),
      .m_axis_tvalid(m_valid), .m_axis_tready(m_ready), .m_axis_tlast(m_last),
      .m_axis_tdata(m_data), .m_axis_tid(m_id)
  );

  always #5 clk = !clk;

  integer cycle = 0, seed = 1, i, pair;
  integer delivered = 0, misaddressed = 0, pulses = 0;
  integer sent[0:E*E-1], received[0:E*E-1];
  integer destination[0:E-1], length[0:E-1], place[0:E-1], expected_place[0:E-1];

  task check(input condition, input [8*48-1:0] what);
    if (condition !== 1'b1) begin
      $display("FAIL in cycle %0d: %0s", cycle, what);
      $finish;
    end
  endtask

  function integer draw(input integer count);
    draw = {$random(seed)} % count;
  endfunction

  task forget;
    begin
      for (i = 0; i < E * E; i = i + 1) {sent[i], received[i]} = 0;
      for (i = 0; i < E; i = i + 1) {place[i], expected_place[i]} = 0;
      {delivered, misaddressed, pulses} = 0;
      s_valid <= 0;
    end
  endtask

  task send(input integer from);
    begin
      if (s_valid[from] && s_ready[from]) begin
        place[from] = s_last[from] ? 0 : place[from] + 1;
        if (s_last[from] && destination[from] >= E) misaddressed = misaddressed + 1;
        else if (s_last[from]) sent[from*E+destination[from]] = sent[from*E+destination[from]] + 1;
      end
      if (!s_valid[from] || s_ready[from]) begin
        {s_valid[from], s_last[from], s_data[from*W+:W], s_dest[from*A+:A]} <= {1'b0, {W + A + 1{1'bx}}};
        if (draw(3) != 0 && (cycle < STOP_AT || place[from] != 0)) begin
          if (place[from] == 0) begin
            destination[from] = draw(1 << A);
            length[from] = 1 + draw(6);
            s_dest[from*A+:A] <= destination[from];
          end
          pair = destination[from] < E ? sent[from*E+destination[from]] : 0;
          s_valid[from] <= 1;
          s_last[from] <= place[from] + 1 == length[from];
          s_data[from*W+:W] <= {pair[15:0], length[from][7:0], place[from][7:0]};
        end
      end
    end
  endtask

  task receive(input integer at);
    begin
      pulses = pulses + bad_dest[at];
      willing[at] <= cycle >= WAKE_AT && m_valid[at] && draw(4) != 0;
      if (m_valid[at]) begin
        check(^{m_last[at], m_id[at*A+:A], m_data[at*W+:W]} !== 1'bx, "a valid beat has an X");
        pair = m_id[at*A+:A] * E + at;
        check(m_data[at*W+:8] == expected_place[at], "a beat is out of place");
        check(m_last[at] == (m_data[at*W+:8] + 1 == m_data[at*W+8+:8]), "tlast is wrong");
        check(!IN_ORDER || m_data[at*W+16+:16] == received[pair], "a packet is out of order");
        if (m_ready[at]) begin
          expected_place[at] = m_last[at] ? 0 : expected_place[at] + 1;
          received[pair] = received[pair] + m_last[at];
          delivered = delivered + m_last[at];
        end
      end
    end
  endtask

  always @(posedge clk) begin
    if (rst) begin
      check({s_ready, m_valid, bad_dest} === 0, "an output is not low in reset");
      forget;
    end else begin
      check(^{s_ready, m_valid, bad_dest} !== 1'bx, "a control output is X");
      for (i = 0; i < E; i = i + 1) begin
        send(i);
        receive(i);
      end
    end
    if (cycle == END_AT) begin
      for (i = 0; i < E * E; i = i + 1) check(sent[i] == received[i], "a packet is lost");
      check(pulses == misaddressed, "bad_dest pulsed too often or too seldom");
      check(delivered > 0 && (misaddressed > 0 || E == 1 << A), "too little traffic");
      $display("PASS");
      $finish;
    end
    cycle = cycle + 1;
    rst <= cycle == RESET_AT;
  end

endmodule
