<%- if domain.own.is_none() %>
  assign {in_<$ n $>_valid, in_<$ n $>_last, in_<$ n $>_id} = {s_axis_tvalid[<$ n $>], s_axis_tlast[<$ n $>], s_axis_tdest<$ dest_slice $>};
  assign in_<$ n $>_payload = <$ self.payload("s", n)|concat $>;
  assign {s_axis_tready[<$ n $>], bad_dest[<$ n $>]} = {in_<$ n $>_ready, fabric_bad_dest[<$ n $>]};

  assign {m_axis_tvalid[<$ n $>], m_axis_tlast[<$ n $>], m_axis_tid<$ id_slice $>} = {out_<$ n $>_valid, out_<$ n $>_last, out_<$ n $>_id};
  assign <$ self.payload("m", n)|concat $> = out_<$ n $>_payload;
  assign out_<$ n $>_ready = m_axis_tready[<$ n $>];
<%- else %>
  <$ prefix $>_packet_guard #(.WIDTH(<$ width $>), .ID_WIDTH(<$ id_width $>)) in_<$ n $>_guard (
      .clk       (<$ domain.clock $>),
      .from_rst_i(<$ domain.reset $>),
      .valid_i   (s_axis_tvalid[<$ n $>]),
      .ready_o   (s_axis_tready[<$ n $>]),
      .last_i    (s_axis_tlast[<$ n $>]),
      .id_i      (s_axis_tdest<$ id_slice $>),
      .payload_i (<$ self.payload("s", n)|concat $>),
      .known_i   (<$ pair.reach $>[s_axis_tdest<$ id_slice $>]),
      .bad_dest_o(bad_dest[<$ n $>]),
      .to_rst_i  (<$ domain.flush $>),
      .discard_i (1'b0),
      .valid_o   (in_<$ n $>_valid),
      .ready_i   (in_<$ n $>_ready),
      .last_o    (in_<$ n $>_last),
      .id_o      (in_<$ n $>_id),
      .payload_o (in_<$ n $>_payload)
  );
  <%- if pair.comes_out %>

  wire out_<$ n $>_whole_valid, out_<$ n $>_whole_ready, unused_out_<$ n $>;
  wire <$ word_width|bits $> out_<$ n $>_whole;

  <$ prefix $>_packet_guard #(.WIDTH(<$ width $>), .ID_WIDTH(<$ id_width $>)) out_<$ n $>_guard (
      .clk       (<$ domain.clock $>),
      .from_rst_i(<$ domain.flush $>),
      .valid_i   (out_<$ n $>_valid),
      .ready_o   (out_<$ n $>_ready),
      .last_i    (out_<$ n $>_last),
      .id_i      (out_<$ n $>_id),
      .payload_i (out_<$ n $>_payload),
      .known_i   (1'b1),
      .bad_dest_o(unused_out_<$ n $>),
      .to_rst_i  (<$ domain.reset $>),
      .discard_i (<$ domain.discard $>),
      .valid_o   (out_<$ n $>_whole_valid),
      .ready_i   (out_<$ n $>_whole_ready),
      .last_o    (out_<$ n $>_whole[<$ width + id_width $>]),
      .id_o      (out_<$ n $>_whole[<$ width $>+:<$ id_width $>]),
      .payload_o (out_<$ n $>_whole[0+:<$ width $>])
  );

  <$ prefix $>_stream_register #(.WIDTH(<$ word_width $>)) out_<$ n $>_register (
      .clk    (<$ domain.clock $>),
      .rst    (<$ domain.reset $>),
      .valid_i(out_<$ n $>_whole_valid),
      .ready_o(out_<$ n $>_whole_ready),
      .beat_i (out_<$ n $>_whole),
      .valid_o(m_axis_tvalid[<$ n $>]),
      .ready_i(m_axis_tready[<$ n $>]),
      .beat_o ({m_axis_tlast[<$ n $>], m_axis_tid<$ id_slice $>, <$ self.payload("m", n)|concat $>})
  );
  <%- else %>

  assign {m_axis_tvalid[<$ n $>], m_axis_tlast[<$ n $>], m_axis_tid<$ id_slice $>, <$ self.payload("m", n)|concat $>} = <$ word_width + 1 $>'d0;
  <%- endif %>
<%- endif -%>
