<%- let (inward, to, from) = (&inner.inward, inner.sends, inner.receives) %>

  assign fabric_s_axis_tvalid[<$ to $>] = <$ inward.valid $>;
  assign <$ inward.ready $> = fabric_s_axis_tready[<$ to $>];
  assign fabric_s_axis_tlast[<$ to $>] = <$ inward.last $>;
  assign fabric_s_axis_tdest[<$ to $>*<$ dest_width $>+:<$ dest_width $>] = <$ inward.id $>;
  assign fabric_s_axis_tdata[<$ to $>*<$ width $>+:<$ width $>] = <$ inward.flit_data(**has_more) $>;
  <%- if !is_checked %>
  assign bad_dest[<$ to $>] = fabric_bad_dest[<$ to $>];
  <%- endif %>
  <%- if let Some(outward) = inner.outward %>

  assign <$ outward.valid $> = fabric_m_axis_tvalid[<$ from $>];
  assign fabric_m_axis_tready[<$ from $>] = <$ outward.ready $>;
  assign <$ outward.last $> = fabric_m_axis_tlast[<$ from $>];
  assign <$ outward.id $> = fabric_m_axis_tid[<$ from $>*<$ id_width $>+:<$ id_width $>];
  assign <$ outward.payload $> = fabric_m_axis_tdata[<$ from $>*<$ width $>+:<$ network.payload_width() $>];
    <%- if let Some(more) = outward.more %>
  assign <$ more $> = fabric_m_axis_tdata[<$ from $>*<$ width $>+<$ network.payload_width() $>];
    <%- endif %>
  <%- endif %>
