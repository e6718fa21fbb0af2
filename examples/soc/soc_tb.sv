// SPDX-License-Identifier: MIT OR Apache-2.0
// Runs the SoC until its UART has sent a line, and prints that line and each core's round trips.
module soc_tb;

  localparam CYCLES_PER_BIT = 8;
  localparam PATIENCE = 5_000_000;

  reg clk = 1'b0, rst = 1'b1;
  wire tx;
  int cycle = 0;

  soc #(.CYCLES_PER_BIT(CYCLES_PER_BIT)) soc (.clk, .rst, .led(), .uart_tx(tx));

  // A read is under way from its first valid or strobe, until the cycle of its reply.
  wire [7:0] asks = {
    soc.s_cpu7_wb_stb && !soc.s_cpu7_wb_we, soc.s_cpu6_wb_stb && !soc.s_cpu6_wb_we,
    soc.s_cpu5_wb_stb && !soc.s_cpu5_wb_we, soc.s_cpu4_wb_stb && !soc.s_cpu4_wb_we,
    soc.s_cpu3_axil_rready, soc.s_cpu2_axil_rready, soc.s_cpu1_axil_rready, soc.s_cpu0_axil_rready
  };
  wire [7:0] replies = {
    soc.s_cpu7_wb_ack, soc.s_cpu6_wb_ack, soc.s_cpu5_wb_ack, soc.s_cpu4_wb_ack,
    soc.s_cpu3_axil_rvalid, soc.s_cpu2_axil_rvalid, soc.s_cpu1_axil_rvalid, soc.s_cpu0_axil_rvalid
  };
  int waited[8], reads[8], total[8], fewest[8];

  always #5 clk = !clk;

  always @(posedge clk) begin
    cycle <= cycle + 1;
    rst   <= cycle < 4;
    if (cycle == PATIENCE) $fatal(1, "no line came from the UART");
    for (int core = 0; core < 8; core++) begin
      if (!rst && asks[core] && replies[core]) begin
        if (reads[core] == 0 || waited[core] < fewest[core]) fewest[core] = waited[core];
        reads[core] += 1;
        total[core] += waited[core];
      end
      waited[core] = asks[core] && !replies[core] ? waited[core] + 1 : 0;
    end
  end

  initial begin
    string line;
    byte   received;

    wait (!rst);
    do begin
      @(negedge tx) repeat (CYCLES_PER_BIT / 2) @(posedge clk);
      repeat (8) begin
        repeat (CYCLES_PER_BIT) @(posedge clk);
        received = {tx, received[7:1]};
      end
      line = $sformatf("%s%c", line, received);
      repeat (CYCLES_PER_BIT) @(posedge clk);
    end while (received != "\n");
    $write("%s", line);
    for (int core = 0; core < 8; core++) begin
      $display("core %0d: a read's round trip is %0d cycles at best, %.1f on average over %0d",
               core, fewest[core], real'(total[core]) / reads[core], reads[core]);
    end
    $display("%0d cycles in all", cycle);
    $finish;
  end

endmodule
