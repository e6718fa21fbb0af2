<%- let drops = blocks.dropper.is_some() %>
  wire <$ input.vcs|bits $> from_<$ n $>_active, from_<$ n $>_lost;
  wire <$ (input.vcs * input.requests)|bits $> from_<$ n $>_vc_grant = <$ input.vc_grants()|concat $>;
  wire unused_from_<$ n $> = &{from_<$ n $>_vc_request, from_<$ n $>_vc_accept, from_<$ n $>_filled, from_<$ n $>_coming, from_<$ n $>_lost<% if has_marks && input.is_link %>, from_<$ n $>_mark_i<% endif %>};
<%- if drops %>
  wire <$ input.vcs|bits $> from_<$ n $>_drops, from_<$ n $>_dropping;
  wire <$ input.vcs|bits $> from_<$ n $>_draining = from_<$ n $>_dropping & from_<$ n $>_filled;
<%- endif %>
<%- for vc in 0..input.vcs %>
  assign from_<$ n $>_active[<$ vc $>] = <$ input.at_arbiters(vc, "owning")|any_of $><% if drops %> || from_<$ n $>_dropping[<$ vc $>]<% endif %>;
<%- endfor %>

  <$ blocks.requester $> (
      .request_i   (from_<$ n $>_request_i),
      .lookahead_i (from_<$ n $>_<% if input.is_link %>lookahead<% else %>request<% endif %>_i),
      .active_i    (from_<$ n $>_active),
      .filled_o    (from_<$ n $>_filled),
      .coming_o    (from_<$ n $>_coming),
      .vc_request_o(from_<$ n $>_vc_request),
      .vc_grant_i  (from_<$ n $>_vc_grant),
      .lost_o      (from_<$ n $>_lost)
  );
<% if let Some(selection) = blocks.selection %>
  <$ selection $> (
      .grant_i (from_<$ n $>_vc_grant),
      .ample_i (<$ input.amples()|concat $>),
      .accept_o(from_<$ n $>_vc_accept)
  );
<% else %>
  assign from_<$ n $>_vc_accept = from_<$ n $>_vc_grant;
<%- endif %>
<%- if let Some(dropper) = blocks.dropper %>

  <$ dropper $> (
      .clk       (clk),
      .rst       (rst),
      .valid_i   (from_<$ n $>_valid_i),
      .waits_i   (from_<$ n $>_waits_i),
      .lost_i    (from_<$ n $>_lost),
      .ends_i    (from_<$ n $>_pop_o & from_<$ n $>_last_i),
      .drops_o   (from_<$ n $>_drops),
      .dropping_o(from_<$ n $>_dropping)
  );
<%- endif %>
<%- if let Some(ack_register) = blocks.ack_register %>

  <$ ack_register $> (
      .clk     (clk),
      .rst     (rst),
      .pulses_i(<$ self.acks(input, blocks)|concat $>),
      .pulses_o(from_<$ n $>_ack_o)
  );
<%- endif %>