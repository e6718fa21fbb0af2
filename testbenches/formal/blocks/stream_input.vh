// SPDX-License-Identifier: MIT OR Apache-2.0
// The properties of every kind of ingress.
reg                    f_is_open_q, f_known_q, f_holds_q, f_dropped_q;
reg [HEADER_WIDTH-1:0] f_header_q;
reg [       EXITS-1:0] f_exit_q;
reg [  DATA_WIDTH-1:0] f_data_q;

wire f_taken = tvalid_i && tready_o;
wire f_known = f_is_open_q ? f_known_q : known_i;
wire [HEADER_WIDTH-1:0] f_header = f_is_open_q ? f_header_q : header_i;

always @(posedge clk) begin
  f_holds_q   <= !rst && (f_taken ? f_known : f_holds_q && !pop_i);
  f_dropped_q <= f_taken && tlast_i && !f_known;
  if (rst) f_is_open_q <= 1'b0;
  else if (f_taken) f_is_open_q <= !tlast_i;
  if (f_taken) {f_known_q, f_header_q, f_exit_q, f_data_q} <= {f_known, f_header, exit_i, tdata_i};
end

`GIVEN(one_hot_exit, !f_known || $onehot(exit_i))
`GIVEN(no_overflow_pop, !pop_i || request_o != 0)
`HOLDS(no_overflow_full, rst || tready_o == (!f_holds_q || pop_i))
`HOLDS(one_hot_request, request_o == (f_holds_q ? f_exit_q : 0) && $onehot0(request_o))
`HOLDS(in_order_beat, !f_holds_q || {last_o, header_o, data_o} == {!f_is_open_q, f_header_q, f_data_q})
`HOLDS(unmixed_header, routed_o == f_header)
`HOLDS(axi_stream_bad_dest, bad_dest_o == (f_dropped_q && !rst))
formal_assert axi_stream_reset (!rst || !tready_o);
`OCCURS(body_follows_its_head, f_is_open_q && pop_i && f_taken)
`OCCURS(packet_is_discarded, bad_dest_o)
