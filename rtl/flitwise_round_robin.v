// SPDX-License-Identifier: MIT OR Apache-2.0
// Picks the first request after the pointer, going round; the pointer's own place comes last.
// No state. Costs about N log N gates.
module flitwise_round_robin #(
    parameter N = 4
) (
    input  wire [N-1:0] request_i,
    input  wire [N-1:0] pointer_i,  // one-hot
    output wire [N-1:0] pick_o      // one-hot; zero when nobody asks
);

  function [N-1:0] rotate(input [N-1:0] bits, input integer places);
    rotate = (bits << places) | (bits >> (N - places));
  endfunction

  // The places that have a request between the pointer and themselves. Each looks back over the
  // N - 1 others, in strides that double: `asks` and `passes` describe one stride.
  function [N-1:0] beaten(input [N-1:0] request, input [N-1:0] pointer);
    reg [N-1:0] asks, passes, reached;
    integer stride;
    begin
      asks    = rotate(request & ~pointer, 1);
      passes  = rotate(~pointer, 1);
      beaten  = {N{1'b0}};
      reached = {N{1'b1}};
      for (stride = 1; stride < N; stride = stride * 2) begin
        if (((N - 1) & stride) != 0) begin
          beaten  = beaten | (reached & rotate(asks, (N - 1) % stride));
          reached = reached & rotate(passes, (N - 1) % stride);
        end
        asks   = asks | (passes & rotate(asks, stride));
        passes = passes & rotate(passes, stride);
      end
    end
  endfunction

  assign pick_o = request_i & ~beaten(request_i, pointer_i);

endmodule
