  <%- if let Some(switch_arbiter) = output.switch_arbiter %>
  wire <$ output.vcs|bits $> to_<$ n $>_switch_grant, to_<$ n $>_hold, to_<$ n $>_wanted;
    <%- if has_priority %>
  wire <$ output.vcs|bits $> to_<$ n $>_waiting = to_<$ n $>_wanted & (to_<$ n $>_credit_i | to_<$ n $>_credit_return_i);

  <$ switch_arbiter $> (
      .clk        (clk),
      .rst        (rst),
      .hold_i     (|to_<$ n $>_hold),
      .sent_i     (|to_<$ n $>_send_o),
      .waiting_i  (to_<$ n $>_waiting),
      .preferred_i(to_<$ n $>_waiting),
    <%- else %>

  <$ switch_arbiter $> (
      .clk        (clk),
      .rst        (rst),
      .hold_i     (|to_<$ n $>_hold),
      .waiting_i  (to_<$ n $>_wanted & (to_<$ n $>_credit_i | to_<$ n $>_credit_return_i)),
      .preferred_i(<$ output.vcs $>'d0),
    <%- endif %>
      .turn_o     (to_<$ n $>_switch_grant)
  );
  <%- else %>
  wire [0:0] to_<$ n $>_switch_grant = 1'b1;
  wire [0:0] to_<$ n $>_hold, to_<$ n $>_wanted;
  wire unused_to_<$ n $> = &{to_<$ n $>_hold, to_<$ n $>_wanted<% if output.is_link %>, to_<$ n $>_credit_return_i<% endif %>};
  <%- endif %>
  <%- if has_marks && !output.is_link %>
  wire [0:0] unused_to_<$ n $>_mark;
  <%- endif %>
