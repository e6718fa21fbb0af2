// SPDX-License-Identifier: MIT OR Apache-2.0
// A whole 2x2 mesh, from its ports alone. The solver picks one beat to follow, and it is the only
// one whose lowest bit has a value that the solver picks too. All else is free.
module formal_mesh #(
    parameter WIDTH = `DATA_WIDTH
) (
    input wire               clk,
    input wire               rst,
    input wire [        3:0] s_axis_tvalid,
    input wire [        3:0] s_axis_tlast,
    input wire [4*WIDTH-1:0] s_axis_tdata,
    input wire [        7:0] s_axis_tdest,
    input wire [        3:0] m_axis_tready
);
  localparam ALONE = 1;

  wire [3:0] s_axis_tready, m_axis_tvalid, m_axis_tlast, bad_dest;
  wire [4*WIDTH-1:0] m_axis_tdata;
  wire [7:0] m_axis_tid;

  `NETWORK network (.*);
  formal_power_on power_on (rst);

  wire             mark = $anyconst, last = $anyconst;
  wire [      1:0] source = $anyconst, destination = $anyconst;
  wire [WIDTH-1:0] data = $anyconst;
  wire [      3:0] enters, leaves, contended;
  reg              is_inside_q, has_entered_q, has_left_q;

  for (genvar e = 0; e < 4; e++) begin : endpoint
    wire       sends = s_axis_tvalid[e] && s_axis_tready[e];
    wire       takes = m_axis_tvalid[e] && m_axis_tready[e];
    wire       shows_mark = m_axis_tvalid[e] && m_axis_tdata[e*WIDTH] == mark;
    reg        is_open_q, began_together_q, is_receiving_q;
    reg  [1:0] tdest_q;
    reg  [3:0] arrived_q;  // the senders of the packets of several flits that have arrived here
    wire [1:0] tdest = is_open_q ? tdest_q : s_axis_tdest[2*e+:2];

    assign enters[e]    = sends && s_axis_tdata[e*WIDTH] == mark;
    assign leaves[e]    = takes && shows_mark;
    // Two neighbours are equally far, so heads that they send together ask for the output together.
    assign contended[e] = began_together_q && arrived_q[e^1] && arrived_q[e^2];

    always @(posedge clk) begin
      if (sends) {is_open_q, tdest_q} <= {!s_axis_tlast[e], tdest};
      if (takes) is_receiving_q <= !m_axis_tlast[e];
      if (takes && m_axis_tlast[e] && is_receiving_q) arrived_q <= arrived_q | 1 << m_axis_tid[2*e+:2];
      if (endpoint[e^1].sends && !endpoint[e^1].is_open_q && endpoint[e^1].tdest == e &&
          endpoint[e^2].sends && !endpoint[e^2].is_open_q && endpoint[e^2].tdest == e)
        began_together_q <= 1'b1;
      if (rst) {is_open_q, began_together_q, is_receiving_q, arrived_q} <= 0;
    end

    `LEGAL(!enters[e] || (!has_entered_q && source == e && destination == tdest &&
                          {s_axis_tlast[e], s_axis_tdata[e*WIDTH+:WIDTH]} == {last, data}))
    `HOLDS(delivery_once, !shows_mark || is_inside_q)
    `HOLDS(delivery_place, !shows_mark || (destination == e && m_axis_tid[2*e+:2] == source))
    `HOLDS(delivery_unchanged, !shows_mark || {m_axis_tlast[e], m_axis_tdata[e*WIDTH+:WIDTH]} == {last, data})
  end

  always @(posedge clk) begin
    is_inside_q   <= !rst && (enters != 0 || (is_inside_q && leaves == 0));
    has_entered_q <= !rst && (has_entered_q || enters != 0);
    has_left_q    <= !rst && (has_left_q || leaves != 0);
  end

  `OCCURS(two_contending_packets_arrive, has_left_q && contended[destination] && ^(source ^ destination))

endmodule
