  <%- for vc in output.unused_vcs %>

  // No packet takes VC <$ vc $> here.
  assign {to_<$ n $>_send_o[<$ vc $>], to_<$ n $>_idle_o[<$ vc $>]} = 2'b01;
  assign {to_<$ n $>_hold[<$ vc $>], to_<$ n $>_wanted[<$ vc $>]} = 2'b00;
    <%- if has_marks %>
  assign to_<$ n $>_mark_o[<$ vc $>] = 1'b0;
    <%- endif %>
  wire unused_to_<$ n $>_switch_grant<$ vc $> = to_<$ n $>_switch_grant[<$ vc $>];
  <%- endfor %>
<% for (input, terms) in output.selects %>
  assign to_<$ n $>_select_o[<$ loop.index0 $>] = <$ terms|any_of $>;  // from <$ input $>
  <%- endfor %>
