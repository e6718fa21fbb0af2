// SPDX-License-Identifier: MIT OR Apache-2.0
// One axis of a deflecting router. A flit on a ring stays on it, unless it is done with this axis
// and a later one takes it. The flit that is carried in from the earlier axes gets only what is left.
// No state. With one ring, that is a single 2:1 multiplexer.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_ring_stop #(
    parameter RINGS = 1,  // 1 or 2
    parameter WIDTH = 40
) (
    // The flits that arrive, and those that go on
    input  wire [      RINGS-1:0] valid_i,
    input  wire [      RINGS-1:0] leaves_i,   // the flit is bound for a later axis
    input  wire [RINGS*WIDTH-1:0] flits_i,
    output wire [      RINGS-1:0] valid_o,
    output wire [RINGS*WIDTH-1:0] flits_o,
    // From the earlier axes
    input  wire                   offered_i,
    input  wire [      RINGS-1:0] enters_i,   // the ring that it is bound for; none for a later axis
    input  wire [      WIDTH-1:0] carried_i,
    output wire                   taken_o,
    // To the later ones
    output wire                   offered_o,
    output wire [      WIDTH-1:0] carried_o,
    input  wire                   taken_i
);

  wire [RINGS-1:0] leaving  = valid_i & leaves_i;
  wire [RINGS-1:0] entering = enters_i & ~valid_i & {RINGS{offered_i}};
  wire [RINGS-1:0] first    = leaving & ~(leaving << 1);
  wire             passing  = offered_i && !(|enters_i) && !(|(RINGS == 1 ? valid_i : leaving));

  genvar r;
  generate
    for (r = 0; r < RINGS; r = r + 1) begin : ring
      assign flits_o[r*WIDTH+:WIDTH] = valid_i[r] ? flits_i[r*WIDTH+:WIDTH] : carried_i;
    end
  endgenerate

  assign valid_o   = (valid_i & ~(first & {RINGS{taken_i}})) | entering;
  assign taken_o   = |entering || (passing && taken_i);
  assign offered_o = |leaving || passing;
  assign carried_o = RINGS == 1       ? flits_o[0+:WIDTH] :
                     leaving[0]       ? flits_i[0+:WIDTH] :
                     leaving[RINGS-1] ? flits_i[(RINGS-1)*WIDTH+:WIDTH] : carried_i;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
