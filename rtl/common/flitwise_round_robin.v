// SPDX-License-Identifier: MIT OR Apache-2.0
// Picks the first request after the pointer, going round; the pointer's own place comes last.
// No state. Costs about N log N gates.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_round_robin #(
    parameter N = 4
) (
    input  wire [N-1:0] request_i,
    input  wire [N-1:0] pointer_i,  // one-hot
    output wire [N-1:0] pick_o      // one-hot; zero when nobody asks
);

  // A place is beaten when there is a request between the pointer and itself. Each place looks
  // back over the N - 1 others, in strides that double. All shifts here are rotations.
  reg [N-1:0] asks;    // of the `stride` places before each, one asks before the pointer is met
  reg [N-1:0] passes;  // the pointer is not among those places
  reg [N-1:0] beaten;  // the same two, for all the strides taken so far
  reg [N-1:0] passed;
  integer stride;

  always @* begin
    asks   = request_i & ~pointer_i;
    asks   = (asks << 1) | (asks >> (N - 1));
    passes = ~((pointer_i << 1) | (pointer_i >> (N - 1)));
    beaten = {N{1'b0}};
    passed = {N{1'b1}};
    for (stride = 1; stride < N; stride = stride * 2) begin
      if (((N - 1) & stride) != 0) begin
        beaten = beaten | (passed & ((asks << (N - 1) % stride) | (asks >> N - (N - 1) % stride)));
        passed = passed & ((passes << (N - 1) % stride) | (passes >> N - (N - 1) % stride));
      end
      asks   = asks | (passes & ((asks << stride) | (asks >> (N - stride))));
      passes = passes & ((passes << stride) | (passes >> (N - stride)));
    end
  end

  assign pick_o = request_i & ~beaten;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
