// SPDX-License-Identifier: MIT OR Apache-2.0
// The self-test's receiver. It adds all that it sees to a trace, which shifts through every checker
// and into the signature, a bit a cycle. So each bit counts, and so does the cycle in which it came.
// The trace shifts against the senders' noise, or a beat in another's place could cancel out.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_test_checker #(
    parameter WIDTH      = 37,  // of a beat, with its tlast and tid
    parameter COUNT_BITS = 5
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire                  accept_i,   // tready of the next cycle
    input  wire                  tvalid_i,
    output wire                  tready_o,
    input  wire [     WIDTH-1:0] beat_i,
    input  wire                  bad_dest_i,
    output wire                  arrived_o,  // a beat was taken in the last cycle
    // From the checker behind, and on towards the judge
    input  wire                  trace_i,
    output wire                  trace_o,
    input  wire [COUNT_BITS-1:0] flits_i,
    output wire [COUNT_BITS-1:0] flits_o
);

  reg                  ready_q;
  reg                  arrived_q;
  reg [     WIDTH+1:0] trace_q;
  reg [COUNT_BITS-1:0] flits_q;

  wire taken = tvalid_i && ready_q;

  always @(posedge clk) begin
    if (rst) begin
      ready_q   <= 1'b0;
      arrived_q <= 1'b0;
      trace_q   <= 0;
      flits_q   <= {COUNT_BITS{1'b0}};
    end else begin
      ready_q   <= accept_i;
      arrived_q <= taken;
      trace_q   <= {trace_i, trace_q[WIDTH+1:1]} ^ {bad_dest_i, tvalid_i, beat_i & {WIDTH{taken}}};
      flits_q   <= flits_i + {{COUNT_BITS - 1{1'b0}}, arrived_q};
    end
  end

  assign tready_o  = ready_q;
  assign arrived_o = arrived_q;
  assign trace_o   = trace_q[0];
  assign flits_o   = flits_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
