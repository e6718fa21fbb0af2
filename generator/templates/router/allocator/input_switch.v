  <%- if let Some(switch_arbiter) = input.switch_arbiter %>
  wire <$ input.vcs|bits $> from_<$ n $>_offered;
    <%- for terms in input.offers %>
  assign from_<$ n $>_offered[<$ loop.index0 $>] = <$ terms|any_of $>;
    <%- endfor %>
  assign from_<$ n $>_pop_o = from_<$ n $>_offered & from_<$ n $>_switch_grant_o;

  <$ switch_arbiter $> (
      .clk        (clk),
      .rst        (rst),
      .hold_i     (|(from_<$ n $>_pop_o & ~from_<$ n $>_last_i)),
    <%- if has_priority %>
      .sent_i     (|from_<$ n $>_pop_o),
    <%- endif %>
      .waiting_i  (from_<$ n $>_present_i),
      .preferred_i(from_<$ n $>_offered),
      .turn_o     (from_<$ n $>_switch_grant_o)
  );
  <%- else %>
  assign from_<$ n $>_pop_o = <$ input.offers[0]|any_of $>;
<%- if input.is_link %>
  assign from_<$ n $>_switch_grant_o = 1'b1;
  wire unused_from_<$ n $>_present = from_<$ n $>_present_i;
<%- endif %>
<%- endif %>