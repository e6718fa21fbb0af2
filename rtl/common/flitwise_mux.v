// SPDX-License-Identifier: MIT OR Apache-2.0
// Picks one word by its number. No state. Costs two 4-input LUTs a bit for every four words.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_mux #(
    parameter INPUTS      = 5,
    parameter SELECT_BITS = 3,  // enough for INPUTS - 1, and at least one
    parameter WIDTH       = 36
) (
    input  wire [ SELECT_BITS-1:0] select_i,
    input  wire [INPUTS*WIDTH-1:0] words_i,
    output wire [       WIDTH-1:0] word_o
);

  localparam LEVELS = (SELECT_BITS + 1) / 2;

  wire unused = &select_i;

  genvar l, n;
  generate
    for (l = 0; l < LEVELS; l = l + 1) begin : level
      localparam BELOW = ((INPUTS - 1) >> 2 * l) + 1;
      localparam NODES = (BELOW + 3) / 4;

      wire [BELOW*WIDTH-1:0] below;
      wire [NODES*WIDTH-1:0] picked;

      if (l == 0) begin : first
        assign below = words_i;
      end else begin : later
        assign below = level[l-1].picked;
      end

      for (n = 0; n < NODES; n = n + 1) begin : node
        localparam WAYS = BELOW - 4 * n < 4 ? BELOW - 4 * n : 4;

        wire [WAYS*WIDTH-1:0] ways = below[4*n*WIDTH+:WAYS*WIDTH];
        wire [     WIDTH-1:0] word;

        if (WAYS == 1) begin : one
          assign word = ways;
        end else if (WAYS == 2) begin : two
          assign word = select_i[2*l] ? ways[WIDTH+:WIDTH] : ways[0+:WIDTH];
        end else if (WAYS == 3) begin : three
          assign word = select_i[2*l+1] ? ways[2*WIDTH+:WIDTH] :
                        select_i[2*l]   ? ways[WIDTH+:WIDTH] : ways[0+:WIDTH];
        end else begin : four
          wire [WIDTH-1:0] half;
          wire [WIDTH-1:0] upper = (half & ways[3*WIDTH+:WIDTH]) | (~half & ways[2*WIDTH+:WIDTH]);

          flitwise_mux_half #(.WIDTH(WIDTH)) first (
              .select_i(select_i[2*l+:2]),
              .lower_i (ways[0+:2*WIDTH]),
              .half_o  (half)
          );

          assign word = select_i[2*l+1] ? upper : half;
        end

        assign picked[n*WIDTH+:WIDTH] = word;
      end
    end
  endgenerate

  assign word_o = level[LEVELS-1].picked;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
