  <%- if let Some(switch_arbiter) = input.switch_arbiter %>
  wire <$ input.vcs|bits $> from_<$ n $>_offered;
    <%- for terms in input.offers %>
  assign from_<$ n $>_offered[<$ loop.index0 $>] = <$ terms|any_of $>;
    <%- endfor %>
  assign from_<$ n $>_pop_o = from_<$ n $>_offered & from_<$ n $>_turn_o;

  <$ switch_arbiter $> (
      .clk        (clk),
      .rst        (rst),
      .hold_i     (|(from_<$ n $>_pop_o & ~from_<$ n $>_last_i)),
    <%- if has_priority %>
      .sent_i     (|from_<$ n $>_pop_o),
    <%- endif %>
      .waiting_i  (from_<$ n $>_present_i),
      .preferred_i(from_<$ n $>_offered),
      .turn_o     (from_<$ n $>_turn_o)
  );
  <%- else %>
  assign from_<$ n $>_pop_o = <$ input.offers[0]|any_of $>;
  <%- endif %>
