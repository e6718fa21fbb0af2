// SPDX-License-Identifier: MIT OR Apache-2.0
// Paces the self-test, and gives the verdict. The test lasts a fixed number of cycles, whatever the
// network does: one that hangs fails by what it did not deliver.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_test_judge #(
    parameter ENDPOINTS  = 16,
    parameter COUNT_BITS = 5,
    parameter PHASE_BITS = 6,   // a phase lasts 2 to this power cycles
    parameter CYCLE_BITS = 12,
    parameter FLIT_BITS  = 16,
    parameter [31:0] LAST_CYCLE = 4000,
    // What the model gives
    parameter [31:0] FLITS     = 1,
    parameter [31:0] CYCLES    = 1,
    parameter [31:0] SIGNATURE = 1
) (
    input  wire                  clk,
    input  wire                  rst,
    output wire                  offer_o,
    output wire                  accept_o,
    input  wire [ ENDPOINTS-1:0] arrived_i,
    input  wire                  trace_i,
    input  wire [COUNT_BITS-1:0] flits_i,
    output wire                  done_o,
    output wire                  passed_o,
    output wire [          31:0] flits_o,
    output wire [          31:0] cycles_o,   // up to and including that of the last flit
    output wire [          31:0] signature_o
);

  localparam [31:0] CRC_32 = 32'h04c11db7;

  reg [CYCLE_BITS-1:0] now_q, cycles_q;
  reg [ FLIT_BITS-1:0] flits_q;
  reg [          31:0] signature_q;
  reg [          14:0] noise_q;
  reg offer_q, accept_q, arrived_q, running_q, done_q, passed_q;

  always @(posedge clk) begin
    // Full rate, a stop that fills the buffers, stalls on both sides, and a light load.
    case (now_q[PHASE_BITS+:2])
      2'd0: {offer_q, accept_q} <= 2'b11;
      2'd1: {offer_q, accept_q} <= 2'b10;
      2'd2: {offer_q, accept_q} <= {noise_q[0] || noise_q[7], noise_q[3]};
      2'd3: {offer_q, accept_q} <= {noise_q[0] && noise_q[7], noise_q[3] || noise_q[12]};
    endcase
    noise_q   <= {noise_q[13:0], noise_q[14] ^ noise_q[13]};
    now_q     <= now_q + 1'b1;
    arrived_q <= |arrived_i;
    running_q <= running_q && now_q != LAST_CYCLE[CYCLE_BITS-1:0];
    done_q    <= !running_q;
    passed_q  <= {flits_o, cycles_o, signature_o} == {FLITS, CYCLES, SIGNATURE};

    if (arrived_q && running_q) cycles_q <= now_q;
    if (running_q) begin
      flits_q     <= flits_q + {{FLIT_BITS - COUNT_BITS{1'b0}}, flits_i};
      signature_q <= (signature_q << 1) ^ (CRC_32 & {32{signature_q[31] ^ trace_i}});
    end

    if (rst) begin
      {now_q, cycles_q, flits_q, offer_q, accept_q, arrived_q, done_q} <= 0;
      {signature_q, noise_q, running_q} <= {48{1'b1}};
    end
  end

  assign offer_o     = offer_q;
  assign accept_o    = accept_q;
  assign done_o      = done_q;
  assign passed_o    = passed_q;
  assign flits_o     = {{32 - FLIT_BITS{1'b0}}, flits_q};
  assign cycles_o    = {{32 - CYCLE_BITS{1'b0}}, cycles_q};
  assign signature_o = signature_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
