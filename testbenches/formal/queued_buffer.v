// SPDX-License-Identifier: MIT OR Apache-2.0
// A front buffer with its queue, since neither means anything alone. Open inputs are free.
module formal_queued_buffer #(
    parameter VCS        = 1,
    parameter WIDTH      = 1,
    parameter EXITS      = 1,
    parameter WORD_WIDTH = 3,
    parameter COUNT_BITS = 1
) (
    input wire clk,
    input wire rst
);

  wire [VCS-1:0] valid, turn, pop;
  wire [WORD_WIDTH-1:0] word;
  wire [VCS*COUNT_BITS-1:0] behind;
  wire [VCS*WORD_WIDTH-1:0] next;

  `FRONT_BUFFER #(VCS, WIDTH, EXITS, WORD_WIDTH, COUNT_BITS) buffer (
      .clk, .rst, .valid_i(valid), .turn_i(turn), .pop_i(pop),
      .word_o(word), .behind_o(behind), .next_i(next)
  );

  `QUEUE #(VCS, `DEPTH, WORD_WIDTH, COUNT_BITS) queue (
      .clk, .rst, .valid_i(valid), .turn_i(turn), .pop_i(pop),
      .word_i(word), .behind_i(behind), .next_o(next)
  );

`ifdef LEMMAS
  (* hierconn *) wire [VCS*(2*`COUNT+1+WORD_WIDTH)-1:0] \buffer.f_view , \queue.f_view ;
  assign \queue.f_view = \buffer.f_view ;
`endif

endmodule
