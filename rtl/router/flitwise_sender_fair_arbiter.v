// SPDX-License-Identifier: MIT OR Apache-2.0
// Round-robin among the requesters that have some of their share left. When none of those asks, a
// new round begins, in which each share is its weight. That waits for two cycles behind a tail,
// since the next head of a requester that has a share may be just behind.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_sender_fair_arbiter #(
    parameter N    = 4,
    parameter BITS = 4
) (
    input  wire              clk,
    input  wire              rst,
    input  wire [N*BITS-1:0] weights_i,  // constants, each 1 or more
    input  wire [     N-1:0] request_i,
    input  wire              accept_i,
    input  wire              ends_i,     // one of the VCs sends a last flit
    output wire [     N-1:0] grant_o
);

  reg  [  1:0] ended_q;
  wire [N-1:0] has_share;
  wire         is_new = !(|(request_i & has_share)) && !(|ended_q && |has_share);

  always @(posedge clk) ended_q <= rst ? 2'b00 : {ended_q[0], ends_i};

  flitwise_round_robin_arbiter #(.N(N)) order (
      .clk      (clk),
      .rst      (rst),
      .request_i(is_new ? request_i : request_i & has_share),
      .accept_i (accept_i),
      .grant_o  (grant_o)
  );

  genvar b, l;
  generate
    for (l = 0; l < N; l = l + 1) begin : requester
      reg  [BITS-1:0] share_q;
      wire [BITS-1:0] weight = weights_i[l*BITS+:BITS];
      wire [BITS-1:0] share  = is_new ? weight : share_q;
      wire [BITS-1:0] less, needed;

      // Gates in place of a subtractor. No share is above its weight, so synthesis removes the other bits.
      for (b = 0; b < BITS; b = b + 1) begin : digit
        localparam [BITS-1:0] BELOW = ~({BITS{1'b1}} << b);

        assign less[b]   = share[b] ^ !(|(share & BELOW));
        assign needed[b] = |(weight & ~BELOW);
      end

      assign has_share[l] = |(share_q & needed);

      always @(posedge clk) begin
        if (rst) share_q <= {BITS{1'b0}};
        else if (accept_i) share_q <= (grant_o[l] ? less : share) & needed;
      end
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
