// SPDX-License-Identifier: MIT OR Apache-2.0
// A threshold that follows the traffic in a router. Traffic is in busy VCs times cycles, over a
// period of 64 cycles. Its change belongs to triangular sets that peak at 0, 64 and 128 either way:
// the same, more and much more. Their rules move the threshold by 0, 8 and 32 cycles. The degrees
// always add up to 64, so the division for the centre of gravity is a shift.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_fuzzy_threshold #(
    parameter VCS     = 8,
    parameter BITS    = 9,   // enough for CEILING
    parameter FLOOR   = 32,
    parameter CEILING = 256
) (
    input  wire            clk,
    input  wire            rst,
    input  wire [ VCS-1:0] busy_i,
    output wire [BITS-1:0] threshold_o
);

  localparam SUM_BITS = $clog2(VCS + 1) + 7;
  localparam WIDE = BITS + 6;
  localparam integer LOWEST = FLOOR, HIGHEST = CEILING;

  reg [         5:0] phase_q, offset_q;
  reg [     VCS-1:0] busy_q;
  reg [SUM_BITS-1:0] sum_q, traffic_q, change_q, count;
  reg                rises_q;
  reg [    BITS-1:0] threshold_q;
  integer i;

  always @* begin
    count = 0;
    for (i = 0; i < VCS; i = i + 1) count = count + {{SUM_BITS - 1{1'b0}}, busy_q[i]};
  end

  wire [SUM_BITS-1:0] traffic = (traffic_q + sum_q) >> 1;
  wire                rises   = sum_q > traffic_q;

  wire [ 7:0] size     = change_q > 128 ? 8'd128 : change_q[7:0];
  wire [ 7:0] much     = size > 64 ? size - 8'd64 : 8'd0;
  wire [ 7:0] more     = size > 64 ? 8'd128 - size : size;
  wire [12:0] moment   = {2'd0, more, 3'd0} + {much, 5'd0};
  wire        unused   = &{moment[12], moment[5:0]};

  wire [WIDE-1:0] threshold = {6'd0, threshold_q};
  wire [WIDE-1:0] offset    = {{BITS{1'b0}}, offset_q};
  wire [WIDE-1:0] higher    = threshold + offset;

  always @(posedge clk) begin
    phase_q  <= rst ? 6'd0 : phase_q + 1'b1;
    busy_q   <= rst ? {VCS{1'b0}} : busy_i;
    sum_q    <= rst ? {SUM_BITS{1'b0}} : count + (phase_q == 0 ? {SUM_BITS{1'b0}} : sum_q);
    offset_q <= moment[11:6];

    if (rst) traffic_q <= {SUM_BITS{1'b0}};
    else if (phase_q == 0) begin
      traffic_q <= traffic;
      change_q  <= rises ? traffic - traffic_q : traffic_q - traffic;
      rises_q   <= rises;
    end

    if (rst) threshold_q <= LOWEST[BITS-1:0];
    else if (phase_q == 2 && rises_q)
      threshold_q <= higher > HIGHEST[WIDE-1:0] ? HIGHEST[BITS-1:0] : higher[BITS-1:0];
    else if (phase_q == 2)
      threshold_q <= threshold < LOWEST[WIDE-1:0] + offset ? LOWEST[BITS-1:0] : threshold_q - offset[BITS-1:0];
  end

  assign threshold_o = threshold_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
