// SPDX-License-Identifier: MIT OR Apache-2.0
// The properties of a link's buffers, from their ports alone. In each input VC the solver picks a flit
// to follow, so what holds for that one holds for all.
module formal_buffer #(
    parameter ALONE = 0,
    parameter VCS   = 1,
    parameter WIDTH = 1,
    parameter EXITS = 1,
    parameter TAIL  = 1   // `last`, and perhaps the mark
) (
    input  wire                  clk,
    input  wire                  rst,
    input  wire [    `COUNT-1:0] depth_i,  // a constant
    input  wire [       VCS-1:0] valid_i,
    input  wire [      TAIL-1:0] last_i,
    input  wire [     EXITS-1:0] exit_i,
    input  wire [     WIDTH-1:0] flit_i,
    input  wire [       VCS-1:0] credit_i,
    input  wire [ VCS*EXITS-1:0] request_i,
    input  wire [  TAIL*VCS-1:0] front_last_i,
    input  wire [     WIDTH-1:0] front_i,
    input  wire [       VCS-1:0] turn_i,
    input  wire [       VCS-1:0] pop_i,
    // For each input VC, its flits; and the followed flit, as stored, with the flits ahead of it
    output wire [VCS*`COUNT-1:0] count_o,
    output wire [       VCS-1:0] follows_o,
    output wire [VCS*`COUNT-1:0] ahead_o,
    output wire [VCS*(WIDTH+TAIL+(EXITS>1?$clog2(EXITS):1))-1:0] word_o
);

  localparam EXIT_BITS = EXITS > 1 ? $clog2(EXITS) : 1;
  localparam WORD = WIDTH + TAIL + EXIT_BITS;

  reg [EXIT_BITS-1:0] exit_number;
  always @* begin
    exit_number = 0;
    for (integer e = 0; e < EXITS; e++) if (exit_i[e]) exit_number = e;
  end

  `LEGAL($onehot0(valid_i) && (valid_i == 0 || last_i[0] || last_i == 0))
  `GIVEN(one_hot_exit, $onehot(exit_i))
  `GIVEN(one_hot_turn, $onehot(turn_i) && (pop_i & ~turn_i) == 0)

  for (genvar v = 0; v < VCS; v++) begin : lane
    wire [    EXITS-1:0] request = request_i[v*EXITS+:EXITS];
    wire [     TAIL-1:0] last = {front_last_i[(TAIL-1)*VCS+v], front_last_i[v]};
    wire                 picks = $anyseq;
    reg  [   `COUNT-1:0] owed_q;  // as the sender sees it: flits sent, less credits returned
    reg  [   `COUNT-1:0] count_q, ahead_q;
    reg                  follows_q, popped_q;
    reg  [     TAIL-1:0] last_q;
    reg  [EXIT_BITS-1:0] exit_q;
    reg  [    WIDTH-1:0] flit_q;
    wire                 is_front = follows_q && ahead_q == 0;

    always @(posedge clk) begin
      owed_q   <= rst ? 0 : owed_q + valid_i[v] - credit_i[v];
      count_q  <= rst ? 0 : count_q + valid_i[v] - pop_i[v];
      popped_q <= !rst && pop_i[v];
      if (follows_q) ahead_q <= ahead_q - pop_i[v];
      else {ahead_q, exit_q, last_q, flit_q} <= {count_q - pop_i[v], exit_number, last_i, flit_i};
      follows_q <= !rst && (follows_q ? !(is_front && pop_i[v]) : valid_i[v] && picks);
    end

    `LEGAL($initstate || !valid_i[v] || owed_q < depth_i)
    `GIVEN(no_overflow_pop, !pop_i[v] || request != 0)
    `HOLDS(no_overflow_full, count_q <= depth_i)
    `HOLDS(no_overflow_empty, count_q != 0 || request == 0)
    `HOLDS(credits_conserved, credit_i[v] == popped_q && owed_q == count_q + popped_q)
    `HOLDS(one_hot_request, $onehot0(request))
    `HOLDS(in_order_control, !is_front || (request == 1 << exit_q && last == last_q))
    `HOLDS(unmixed_mark, request == 0 || last[0] || last == 0)
    `HOLDS(in_order_data, !is_front || !turn_i[v] || front_i == flit_q)
    `OCCURS(followed_flit_leaves, is_front && pop_i[v] && (popped_q || depth_i == 1))
`ifdef LEMMAS
    `LEMMA(!follows_q || (ahead_q < count_q && exit_q < EXITS && (last_q[0] || last_q == 0)))
`endif

    assign count_o[v*`COUNT+:`COUNT] = count_q;
    assign ahead_o[v*`COUNT+:`COUNT] = ahead_q;
    assign follows_o[v]              = follows_q;
    assign word_o[v*WORD+:WORD]      = {exit_q, last_q, flit_q};
  end

endmodule
