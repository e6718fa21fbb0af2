// SPDX-License-Identifier: MIT OR Apache-2.0
// Counts the free slots of one VC's buffer at the far end of a link.
module flitwise_credit_counter #(
    parameter DEPTH = 4
) (
    input  wire clk,
    input  wire rst,
    input  wire spend_i,   // late in the cycle
    input  wire refund_i,
    output wire credit_o   // straight from a flip-flop
);

  generate
    if (DEPTH <= 4) begin : thermometer
      localparam [DEPTH-1:0] ONE = 1;

      reg [DEPTH-1:0] credits_q;

      always @(posedge clk) begin
        if (rst) credits_q <= {DEPTH{1'b1}};
        else if (spend_i != refund_i) credits_q <= refund_i ? credits_q << 1 | ONE : credits_q >> 1;
      end

      assign credit_o = credits_q[0];
    end else begin : binary
      // Holds the credits less one, so the sign says that there are none.
      localparam BITS = $clog2(DEPTH) + 1;
      localparam integer FULL = DEPTH - 1;

      // Gates in place of an adder: a carry chain costs more than a few bits are worth.
      function [BITS-1:0] count(input [BITS-1:0] value, input up);
        integer i;
        reg carry;
        begin
          carry = 1'b1;
          for (i = 0; i < BITS; i = i + 1) begin
            count[i] = value[i] ^ carry;
            carry = carry & (value[i] == up);
          end
        end
      endfunction

      reg [BITS-1:0] spare_q;

      always @(posedge clk) begin
        if (rst) spare_q <= FULL[BITS-1:0];
        else if (spend_i != refund_i) spare_q <= count(spare_q, refund_i);
      end

      assign credit_o = !spare_q[BITS-1];
    end
  endgenerate

endmodule
