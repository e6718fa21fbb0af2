<$ inner $>
<%- let n = outer.sends %>
  wire unused_in_<$ n $>_<% if inner.inward.more.is_some() %>too_long<% else %>more, in_<$ n $>_too_long<% endif %>;

  <$ instance $> (
      .clk       (<$ domain.clock $>),
      .rst       (<$ domain.flush $>),
      .taken_i   (<$ inner.inward.valid $> && <$ inner.inward.ready $>),
      .last_i    (<$ outer.inward.last $>),
      .known_i   (<$ known $>),
      .id_i      (<$ outer.inward.id $>),
      .id_o      (<$ inner.inward.id $>),
      .last_o    (<$ inner.inward.last $>),
<%- if let Some(more) = inner.inward.more %>
      .more_o    (<$ more $>),
      .too_long_o(unused_in_<$ n $>_too_long)
  );
<% else %>
      .more_o    (unused_in_<$ n $>_more),
      .too_long_o(in_<$ n $>_too_long)
  );

  assign too_long[<$ n $>] = in_<$ n $>_too_long && !<$ domain.held $>;
<%- endif %>
  assign <$ inner.inward.valid $> = <$ outer.inward.valid $>;
  assign <$ outer.inward.ready $> = <$ inner.inward.ready $>;
  assign <$ inner.inward.payload $> = <$ outer.inward.payload $>;
<%- if let (Some(from), Some(to)) = (&inner.outward, &outer.outward) %>

  assign <$ to.valid $> = <$ from.valid $>;
  assign <$ from.ready $> = <$ to.ready $>;
  assign <$ to.last $> = <$ from.last $><% if let Some(more) = from.more %> && !<$ more $><% endif %>;
  assign <$ to.id $> = <$ from.id $>;
  assign <$ to.payload $> = <$ from.payload $>;
<%- endif %>
