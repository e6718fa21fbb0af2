<$ inner $>

  <$ inward $> (
      .clk       (<$ domain.clock $>),
      .from_rst_i(<$ domain.reset $>),
      .valid_i   (<$ outer.inward.valid $>),
      .ready_o   (<$ outer.inward.ready $>),
      .last_i    (<$ outer.inward.last $>),
      .id_i      (<$ outer.inward.id $>),
      .payload_i (<$ outer.inward.payload $>),
      .known_i   (<$ known $>),
      .bad_dest_o(bad_dest[<$ outer.sends $>]),
      .to_rst_i  (<$ domain.flush $>),
      .discard_i (1'b0),
      .valid_o   (<$ inner.inward.valid $>),
      .ready_i   (<$ inner.inward.ready $>),
      .last_o    (<$ inner.inward.last $>),
      .id_o      (<$ inner.inward.id $>),
      .payload_o (<$ inner.inward.payload $>)
  );
<%- if let (Some([guard, register]), Some(from), Some(to)) = (&outward, &inner.outward, &outer.outward) %>
<%- let n = outer.receives %>

  wire out_<$ n $>_whole_valid, out_<$ n $>_whole_ready, out_<$ n $>_whole_last<% if arrivals == Arrivals::Continuous %>, unused_out_<$ n $><% endif %>;
  wire <$ id_width|bits $> out_<$ n $>_whole_id;
  wire <$ width|bits $> out_<$ n $>_whole_payload;

  <$ guard $> (
      .clk       (<$ domain.clock $>),
      .from_rst_i(<$ domain.flush $>),
      .valid_i   (<$ from.valid $>),
      .ready_o   (<$ from.ready $>),
      .last_i    (<$ from.last $>),
      .id_i      (<$ from.id $>),
      .payload_i (<$ from.payload $>),
  <%- if arrivals == Arrivals::Continuous %>
      .known_i   (1'b1),
      .bad_dest_o(unused_out_<$ n $>),
  <%- endif %>
      .to_rst_i  (<$ domain.reset $>),
      .discard_i (<$ domain.discard $>),
      .valid_o   (out_<$ n $>_whole_valid),
      .ready_i   (out_<$ n $>_whole_ready),
      .last_o    (out_<$ n $>_whole_last),
      .id_o      (out_<$ n $>_whole_id),
      .payload_o (out_<$ n $>_whole_payload)
  );

  <$ register $> (
      .clk    (<$ domain.clock $>),
      .rst    (<$ domain.reset $>),
      .valid_i(out_<$ n $>_whole_valid),
      .ready_o(out_<$ n $>_whole_ready),
      .beat_i ({out_<$ n $>_whole_last, out_<$ n $>_whole_id, out_<$ n $>_whole_payload}),
      .valid_o(<$ to.valid $>),
      .ready_i(<$ to.ready $>),
      .beat_o (<$ to.word() $>)
  );
<%- endif %>
