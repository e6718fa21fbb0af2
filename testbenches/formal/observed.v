// SPDX-License-Identifier: MIT OR Apache-2.0
// One router as the rest of its network can drive it, and as co-simulation sees it. A mutant is
// equivalent if no inputs here ever make its outputs differ. This is a template.
module formal_observed (
    input  wire clk,
    input  wire reset,
    input  wire [15:0] mutant,
    input  wire [<$ endpoints $>-1:0] s_axis_tvalid, s_axis_tlast, m_axis_tready,
    input  wire [<$ endpoints $>*<$ data_width $>-1:0] s_axis_tdata,
    input  wire [<$ endpoints $>*<$ id_width $>-1:0] s_axis_tdest,
    output wire [<$ endpoints $>-1:0] s_axis_tready, m_axis_tvalid, bad_dest,
    output wire [<$ endpoints $>*(<$ data_width $>+<$ id_width $>+1)-1:0] beats
<%- for link in entering %>,
    input  wire [<$ link.width $>-1:0] wish_<$ link.name $>,
    output wire [<$ vcs $>-1:0] seen_<$ link.name $>
<%- endfor %>
<%- for link in leaving %>,
    input  wire [<$ vcs $>-1:0] wish_<$ link.name $>,
    output wire [<$ link.width $>-1:0] seen_<$ link.name $>
<%- endfor %>
);
  localparam VCS = <$ vcs $>, DATA = <$ data_width $>, ID = <$ id_width $>;
  localparam TAIL = 2;  // `last`, and above it the mark

  reg  is_on_q = 1'b0;
  wire rst = reset || !is_on_q;
  wire [<$ endpoints $>-1:0] m_axis_tlast;
  wire [<$ endpoints $>*DATA-1:0] m_axis_tdata;
  wire [<$ endpoints $>*ID-1:0] m_axis_tid;

  always @(posedge clk) is_on_q <= 1'b1;

  for (genvar e = 0; e < <$ endpoints $>; e++) begin : endpoint
    assign beats[e*(DATA+ID+1)+:DATA+ID+1] =
        m_axis_tvalid[e] ? {m_axis_tlast[e], m_axis_tid[e*ID+:ID], m_axis_tdata[e*DATA+:DATA]} : 0;
  end
<%- for link in entering %>
<%- let n = link.name %>

  // A flit arrives if it has a credit, and the sender and header of its packet, or of one that can.
  // Only a tail has a mark.
  wire [<$ link.width $>-1:0] link_<$ n $>;
  wire [VCS-1:0] credit_<$ n $>, wanted_<$ n $> = wish_<$ n $>[<$ link.width $>-VCS+:VCS];
  wire [<$ link.width $>-VCS-TAIL-DATA-1:0] tag_<$ n $> = wish_<$ n $>[<$ link.width $>-VCS-TAIL-1:DATA];
  wire last_<$ n $> = wish_<$ n $>[<$ link.width $>-VCS-TAIL], mark_<$ n $> = wish_<$ n $>[<$ link.width $>-VCS-1];

  assign link_<$ n $>[<$ link.width $>-VCS-1:0] = wish_<$ n $>[<$ link.width $>-VCS-1:0];
  assign seen_<$ n $> = is_on_q ? credit_<$ n $> : 0;
  <%- for tags in link.tags %>
  formal_legal_lane #($bits(tag_<$ n $>), <$ link.depth $>) lane_<$ n $>_<$ loop.index0 $> (
      clk, rst, wanted_<$ n $> == 1 << <$ loop.index0 $> && (last_<$ n $> || !mark_<$ n $>) &&
      (1'b0<% for tag in tags %> || tag_<$ n $> == <$ tag $><% endfor %>),
      tag_<$ n $>, last_<$ n $>, credit_<$ n $>[<$ loop.index0 $>], link_<$ n $>[<$ link.width $>-VCS+<$ loop.index0 $>]
  );
  <%- endfor %>
<%- endfor %>
<%- for link in leaving %>
<%- let n = link.name %>

  wire [<$ link.width $>-1:0] link_<$ n $>;
  wire [VCS-1:0] credit_<$ n $>;

  assign seen_<$ n $> = is_on_q && link_<$ n $>[<$ link.width $>-VCS+:VCS] != 0 ? link_<$ n $> : 0;
  formal_legal_credits #(VCS, <$ link.depth $>) credits_<$ n $> (clk, rst, wish_<$ n $>, link_<$ n $>[<$ link.width $>-VCS+:VCS], credit_<$ n $>);
<%- endfor %>

  <$ module $> router (.*);

endmodule

module formal_legal_lane #(parameter TAG = 1, parameter DEPTH = 1) (
    input wire clk, rst, wanted_i, input wire [TAG-1:0] tag_i, input wire last_i, credit_i,
    output wire valid_o
);
  reg [$clog2(DEPTH+1)-1:0] owed_q = 0;
  reg is_open_q = 1'b0, was_reset_q = 1'b0;
  reg [TAG-1:0] tag_q = 0;

  assign valid_o = wanted_i && !was_reset_q && owed_q < DEPTH && (!is_open_q || tag_i == tag_q);

  always @(posedge clk) begin
    was_reset_q <= rst;
    owed_q      <= rst ? 0 : owed_q + valid_o - credit_i;
    if (rst) is_open_q <= 1'b0;
    else if (valid_o) {is_open_q, tag_q} <= {!last_i, tag_i};
  end
endmodule

// A link returns at most one credit a cycle, and only for a flit that it has had.
module formal_legal_credits #(parameter VCS = 1, parameter DEPTH = 1) (
    input wire clk, rst, input wire [VCS-1:0] wanted_i, valid_i, output wire [VCS-1:0] credit_o
);
  for (genvar v = 0; v < VCS; v++) begin : vc
    reg [$clog2(DEPTH+1)-1:0] owed_q = 0;

    assign credit_o[v] = wanted_i == 1 << v && owed_q != 0;
    always @(posedge clk) owed_q <= rst ? 0 : owed_q + valid_i[v] - credit_o[v];
  end
endmodule
