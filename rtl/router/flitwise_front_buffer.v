// SPDX-License-Identifier: MIT OR Apache-2.0
// The buffers of one link where there is no LUT RAM to read the front flit from: each VC holds
// its front flit whole in a register, and a queue block keeps the words behind it. Towards the
// link, the allocator and the crossbar it is the same as the plain input buffer, cycle for cycle.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_front_buffer #(
    parameter VCS        = 2,
    parameter WIDTH      = 32,
    parameter EXITS      = 4,
    parameter WORD_WIDTH = 35,  // WIDTH, `last` and a route's number
    parameter COUNT_BITS = 2,   // enough for the depth less one, and at least one
    parameter TAIL_BITS  = 1    // with 2, `last_i` and `last_o` have the marks in their upper halves
) (
    input  wire                      clk,
    input  wire                      rst,
    // From the link and the route unit
    input  wire [           VCS-1:0] valid_i,
    input  wire [     TAIL_BITS-1:0] last_i,
    input  wire [         EXITS-1:0] exit_i,
    input  wire [         WIDTH-1:0] flit_i,
    output wire [           VCS-1:0] credit_o,
    // To and from the queue; VC v has slice v
    output wire [    WORD_WIDTH-1:0] word_o,    // the arriving flit
    output wire [VCS*COUNT_BITS-1:0] behind_o,  // the flits behind the front
    input  wire [VCS*WORD_WIDTH-1:0] next_i,    // the first of them, or else the arriving one
    // To and from the allocator
    output wire [     VCS*EXITS-1:0] request_o,
    output wire [     VCS*EXITS-1:0] wants_o,
    output wire [ TAIL_BITS*VCS-1:0] last_o,
    output wire [           VCS-1:0] present_o,
    input  wire [           VCS-1:0] turn_i,
    input  wire [           VCS-1:0] pop_i,
    // To the crossbar
    output wire [         WIDTH-1:0] flit_o
);

  localparam FRONT_BITS = WIDTH + TAIL_BITS;
  localparam EXIT_BITS = WORD_WIDTH - FRONT_BITS;
  localparam VC_BITS = VCS > 1 ? $clog2(VCS) : 1;
  localparam [EXITS-1:0] FIRST_EXIT = 1;

  wire [  VC_BITS-1:0] turn_number;
  wire [VCS*WIDTH-1:0] fronts;
  reg  [      VCS-1:0] credit_q;

  flitwise_encoder #(.N(EXITS), .BITS(EXIT_BITS)) exit_encoder (
      .one_hot_i(exit_i),
      .number_o (word_o[FRONT_BITS+:EXIT_BITS])
  );

  assign word_o[0+:FRONT_BITS] = {last_i, flit_i};

  genvar v, b;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : lane
      reg  [COUNT_BITS-1:0] behind_q;
      reg  [FRONT_BITS-1:0] front_q;
      wire [COUNT_BITS-1:0] toggles;
      wire [WORD_WIDTH-1:0] next = next_i[v*WORD_WIDTH+:WORD_WIDTH];
      wire                  next_valid = behind_q != 0 || valid_i[v];
      wire                  load, occupied;

      flitwise_front #(.EXITS(EXITS)) front (
          .clk         (clk),
          .rst         (rst),
          .next_valid_i(next_valid),
          .next_exit_i (next_valid ? FIRST_EXIT << next[FRONT_BITS+:EXIT_BITS] : {EXITS{1'b0}}),
          .pop_i       (pop_i[v]),
          .load_o      (load),
          .occupied_o  (occupied),
          .request_o   (request_o[v*EXITS+:EXITS])
      );

      // It counts up when a flit arrives and down when none does, so the late `load` only has to
      // say whether it counts at all.
      assign toggles[0] = 1'b1;
      for (b = 1; b < COUNT_BITS; b = b + 1) begin : carry
        assign toggles[b] = behind_q[b-1:0] == {b{valid_i[v]}};
      end

      always @(posedge clk) begin
        if (rst) behind_q <= {COUNT_BITS{1'b0}};
        else behind_q <= behind_q ^ (toggles & {COUNT_BITS{next_valid && load != valid_i[v]}});

        // Only a tail can have a mark.
        if (load) front_q <= {next[WIDTH+:TAIL_BITS] & {TAIL_BITS{next[WIDTH]}}, next[0+:WIDTH]};
      end

      wire [EXITS-1:0] heard_early = exit_i & {EXITS{VCS > 1 && !occupied && valid_i[v]}};

      assign wants_o[v*EXITS+:EXITS]             = request_o[v*EXITS+:EXITS] | heard_early;
      assign present_o[v]                        = occupied || valid_i[v];
      assign behind_o[v*COUNT_BITS+:COUNT_BITS]  = behind_q;
      assign fronts[v*WIDTH+:WIDTH]              = front_q[0+:WIDTH];

      for (b = 0; b < TAIL_BITS; b = b + 1) begin : tail
        assign last_o[b*VCS+v] = front_q[WIDTH+b];
      end
    end
  endgenerate

  flitwise_encoder #(.N(VCS), .BITS(VC_BITS)) turn_encoder (
      .one_hot_i(turn_i),
      .number_o (turn_number)
  );

  flitwise_mux #(.INPUTS(VCS), .SELECT_BITS(VC_BITS), .WIDTH(WIDTH)) turn_mux (
      .select_i(turn_number),
      .words_i (fronts),
      .word_o  (flit_o)
  );

  always @(posedge clk) credit_q <= rst ? {VCS{1'b0}} : pop_i;

  assign credit_o = credit_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
