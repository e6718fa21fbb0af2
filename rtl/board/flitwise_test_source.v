// SPDX-License-Identifier: MIT OR Apache-2.0
// The self-test's sender. It goes round every tdest, and a shift register of noise gives each
// beat's payload, says whether the beat ends its packet, and whether the next packet moves on.
// It is mapped by itself, which keeps its logic shallow.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
(* keep_hierarchy *)
module flitwise_test_source #(
    parameter WIDTH      = 32,
    parameter ID_WIDTH   = 4,
    parameter NOISE_BITS = 32,  // WIDTH, and at least 20
    parameter VISIT_BITS = 7,   // it stops after 2 to this power moves to the next tdest
    parameter [NOISE_BITS-1:0] SEED = 1,
    parameter [  ID_WIDTH-1:0] FIRST_DEST = 0
) (
    input  wire                clk,
    input  wire                rst,
    input  wire                offer_i,  // a new beat may be offered in the next cycle
    output wire                offer_o,  // the same a cycle later, for the next sender
    output wire                tvalid_o,
    input  wire                tready_i,
    output wire                tlast_o,
    output wire [   WIDTH-1:0] tdata_o,
    output wire [ID_WIDTH-1:0] tdest_o
);

  // tready comes too late to enable a wide register. So the registers hold the last cycle's beat,
  // and the outputs are a step ahead of them if that was taken.
  reg [NOISE_BITS-1:0] noise_q;
  reg [  VISIT_BITS:0] visits_q;
  reg was_valid_q, was_ready_q, moves_on_q, may_offer_q, offer_q;

  wire                  was_taken = was_valid_q && was_ready_q;
  wire [NOISE_BITS-1:0] stepped   = {noise_q[NOISE_BITS-2:0], noise_q[19] ^ noise_q[16]};
  wire [NOISE_BITS-1:0] noise     = noise_q ^ ((noise_q ^ stepped) & {NOISE_BITS{was_taken}});
  wire                  moves_on  = tvalid_o && tlast_o && (noise[9] || noise[13]);

  always @(posedge clk) begin
    was_ready_q <= tready_i;
    moves_on_q  <= moves_on;
    if (rst) begin
      noise_q  <= SEED;
      visits_q <= {VISIT_BITS + 1{1'b0}};
      {was_valid_q, may_offer_q, offer_q} <= 3'b000;
    end else begin
      noise_q <= noise;
      if (moves_on_q && was_taken) visits_q <= visits_q + 1'b1;
      was_valid_q <= tvalid_o;
      may_offer_q <= offer_i && !moves_on;  // moving on takes a cycle
      offer_q     <= offer_i;
    end
  end

  assign offer_o  = offer_q;
  assign tvalid_o = (was_valid_q && !was_ready_q) || (may_offer_q && !visits_q[VISIT_BITS]);
  assign tlast_o  = noise[1] && noise[5];
  assign tdata_o  = noise[WIDTH-1:0];
  assign tdest_o  = visits_q[ID_WIDTH-1:0] ^ FIRST_DEST;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
