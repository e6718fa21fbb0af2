  <%- if input.is_link %>
  wire <$ input.lanes|bits $> from_<$ n $>_offered;
    <%- for terms in input.offers %>
  assign from_<$ n $>_offered[<$ loop.index0 $>] = <$ terms|any_of $>;
    <%- endfor %>
  assign from_<$ n $>_pop_o = from_<$ n $>_offered & from_<$ n $>_turn_o;
    <%- if let Some(class_vcs) = priority %>

  <$ prefix $>_priority_turn #(.VCS(<$ input.lanes $>), .CLASS_VCS(<$ class_vcs $>)) from_<$ n $>_vc_turn (
    <%- else %>

  <$ prefix $>_vc_turn #(.VCS(<$ input.lanes $>)) from_<$ n $>_vc_turn (
    <%- endif %>
      .clk        (clk),
      .rst        (rst),
      .hold_i     (|(from_<$ n $>_pop_o & ~from_<$ n $>_last_i)),
    <%- if priority.is_some() %>
      .sent_i     (|from_<$ n $>_pop_o),
    <%- endif %>
      .waiting_i  (from_<$ n $>_present_i),
      .preferred_i(from_<$ n $>_offered),
      .turn_o     (from_<$ n $>_turn_o)
  );
  <%- else %>
  assign from_<$ n $>_pop_o = <$ input.offers[0]|any_of $>;
  <%- endif %>
