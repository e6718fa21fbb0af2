// SPDX-License-Identifier: MIT OR Apache-2.0
// A front buffer with its queue, since neither means anything alone, in each size that the network
// has. Open inputs are free. This is a template.
module formal_block (
    input wire clk,
    input wire rst
);

  formal_power_on power_on (rst);
<% for size in sizes %>
  formal_queued_buffer_<$ loop.index0 $> size_<$ loop.index0 $> (.clk, .rst);
<%- endfor %>

endmodule
<%- for size in sizes %>

module formal_queued_buffer_<$ loop.index0 $> (
    input wire clk,
    input wire rst
);
<% for parameter in size.queue_sizes %>
  localparam <$ parameter.name $> = <$ parameter.value $>;
<%- endfor %>

  wire [VCS-1:0] valid, turn, pop;
  wire [WIDTH-1:0] word;
  wire [VCS*COUNT_BITS-1:0] behind;
  wire [VCS*WIDTH-1:0] next;

  <$ module $> #(<$ size.buffer_sizes|join(", ") $>) buffer (
      .clk, .rst, .valid_i(valid), .turn_i(turn), .pop_i(pop),
      .word_o(word), .behind_o(behind), .next_i(next)
  );
  <$ size.queue $> #(<$ size.queue_sizes|join(", ") $>) queue (
      .clk, .rst, .valid_i(valid), .turn_i(turn), .pop_i(pop),
      .word_i(word), .behind_i(behind), .next_o(next)
  );

  (* hierconn *) wire [`COUNT-1:0] \buffer.f_depth ;
  assign \buffer.f_depth = DEPTH;

`ifdef LEMMAS
  (* hierconn *) wire [VCS*(2*`COUNT+1+WIDTH)-1:0] \buffer.f_view , \queue.f_view ;
  assign \queue.f_view = \buffer.f_view ;
`endif

endmodule
<%- endfor %>
