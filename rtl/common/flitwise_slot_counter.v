// SPDX-License-Identifier: MIT OR Apache-2.0
// Steps through the DEPTH slots of a buffer, round and round. Every counter of one depth takes
// the same order, which is all that a FIFO needs.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_slot_counter #(
    parameter DEPTH  = 4,
    parameter BITS   = 2,  // enough for DEPTH - 1, and at least one
    parameter BEHIND = 0   // 1 starts a step before slot 0
) (
    input  wire            clk,
    input  wire            rst,
    input  wire            step_i,
    output wire [BITS-1:0] slot_o,
    output wire [BITS-1:0] next_o
);

  // A shift register goes through all of 4 to 64 slots with one gate, where a count needs one for each bit.
  localparam SHIFTS = DEPTH == 1 << BITS && BITS >= 2 && BITS <= 6;
  localparam integer LAST_SLOT = SHIFTS ? DEPTH / 2 : DEPTH - 1;
  localparam integer START = BEHIND != 0 ? LAST_SLOT : 0;

  // Nothing relies on `init`. It keeps Yosys from copying the register into the memory that it
  // addresses, which costs LUTs and makes a narrow memory look cheaper in flip-flops.
`ifdef YOSYS
  (* init = START[BITS-1:0] *)
`endif
  reg [BITS-1:0] slot_q;

  genvar i;
  generate
    if (SHIFTS) begin : shift
      localparam TAP = BITS == 5 ? 2 : BITS - 2;

      wire [BITS-2:0] kept = slot_q[BITS-2:0];

      assign next_o = {kept, slot_q[BITS-1] ^ slot_q[TAP] ^ (kept == 0)};
    end else begin : binary
      // Gates in place of an adder: a carry chain costs more than a few bits are worth.
      wire [BITS-1:0] toggles;
      wire            wraps = DEPTH != 1 << BITS && slot_q == LAST_SLOT[BITS-1:0];

      assign toggles[0] = 1'b1;
      for (i = 1; i < BITS; i = i + 1) begin : carry
        assign toggles[i] = &slot_q[i-1:0];
      end
      assign next_o = (slot_q ^ toggles) & {BITS{!wraps}};
    end
  endgenerate

  always @(posedge clk) begin
    if (rst) slot_q <= START[BITS-1:0];
    else if (step_i) slot_q <= next_o;
  end

  assign slot_o = slot_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
