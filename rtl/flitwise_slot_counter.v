// SPDX-License-Identifier: MIT OR Apache-2.0
// Steps through the DEPTH slots of a buffer, round and round. Every counter of one depth takes
// the same order, which is all that a FIFO needs.
module flitwise_slot_counter #(
    parameter DEPTH = 4,
    parameter BITS  = 2   // enough for DEPTH - 1, and at least one
) (
    input  wire            clk,
    input  wire            rst,
    input  wire            step_i,
    output wire [BITS-1:0] slot_o
);

  localparam integer LAST_SLOT = DEPTH - 1;

  // Nothing relies on `init`. It keeps Yosys from copying the register into the memory that it
  // addresses, which costs LUTs and makes a narrow memory look cheaper in flip-flops.
  (* init = {BITS{1'b0}} *)
  reg  [BITS-1:0] slot_q;
  wire [BITS-1:0] next_slot;

  // Gates in place of an adder: a carry chain costs more than a few bits are worth.
  function [BITS-1:0] plus_one(input [BITS-1:0] value);
    integer i;
    reg carry;
    begin
      carry = 1'b1;
      for (i = 0; i < BITS; i = i + 1) begin
        plus_one[i] = value[i] ^ carry;
        carry = carry & value[i];
      end
    end
  endfunction

  generate
    if (DEPTH == 4) begin : gray
      assign next_slot = {slot_q[0], !slot_q[1]};
    end else begin : binary
      assign next_slot = slot_q == LAST_SLOT[BITS-1:0] ? {BITS{1'b0}} : plus_one(slot_q);
    end
  endgenerate

  always @(posedge clk) begin
    if (rst) slot_q <= {BITS{1'b0}};
    else if (step_i) slot_q <= next_slot;
  end

  assign slot_o = slot_q;

endmodule
