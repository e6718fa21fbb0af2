<#- The blocks between a link's buffer and the allocator, in the order in which requests pass them. -#>
<%- let all_requests = input.vcs * input.requests %>
<%- if admission.fork.is_some() %>
  wire <$ input.vcs|bits $> held_<$ n $>_last, <% if has_marks %>held_<$ n $>_mark, <% endif %>held_<$ n $>_present, held_<$ n $>_pop;
  wire <$ all_requests|bits $> held_<$ n $>_request, held_<$ n $>_lookahead;
  <%- for field in input.fields if field.is_stored %>
  wire <$ field.width|bits $> held_<$ n $>_<$ field.name $>;
  <%- endfor %>
<%- endif %>
<%- if admission.store.is_some() %>
  wire <$ all_requests|bits $> stored_<$ n $>_request, stored_<$ n $>_lookahead;
<%- endif %>
<%- include "branches.v" %>
<%- if let Some(route_sets) = admission.route_sets %>
  wire <$ input.vcs|bits $> queued_<$ n $>_request, queued_<$ n $>_lookahead;

  <$ route_sets $> (
      .clk        (clk),
      .rst        (rst),
      .valid_i    (in_<$ n $>_valid),
      .routes_i   (in_<$ n $>_route<% if admission.fork.is_some() %>s<% endif %>),
      .pop_i      (<$ flow $>_<$ n $>_pop),
      .request_i  (queued_<$ n $>_request),
      .lookahead_i(queued_<$ n $>_lookahead),
      .request_o  (<$ admission.routed() $>_<$ n $>_request),
      .lookahead_o(<$ admission.routed() $>_<$ n $>_lookahead)
  );
<%- endif %>
<%- if let Some(store) = admission.store %>

  <$ store $> (
      .clk        (clk),
      .rst        (rst),
      .arrives_i  (in_<$ n $>_valid & {<$ vcs $>{in_<$ n $>_last}}),
      .leaves_i   (<$ flow $>_<$ n $>_pop & <$ flow $>_<$ n $>_last),
      .request_i  (stored_<$ n $>_request),
      .lookahead_i(stored_<$ n $>_lookahead),
      .request_o  (<$ flow $>_<$ n $>_request),
      .lookahead_o(<$ flow $>_<$ n $>_lookahead)
  );
<%- endif %>
<%- if let Some(fork) = admission.fork %>

  <$ fork $> (
      .clk           (clk),
      .rst           (rst),
      .request_i     (held_<$ n $>_request),
      .lookahead_i   (held_<$ n $>_lookahead),
      .last_i        (<$ self.tail_wires("held", n, "last") $>),
      .present_i     (held_<$ n $>_present),
      .flit_i        (<$ input.stored_wires("held")|concat $>),
      .pop_o         (held_<$ n $>_pop),
      .request_o     (from_<$ n $>_request),
      .lookahead_o   (from_<$ n $>_lookahead),
      .last_o        (<$ self.tail_wires("from", n, "last") $>),
      .present_o     (from_<$ n $>_present),
      .switch_grant_i(from_<$ n $>_switch_grant),
      .pop_i         (from_<$ n $>_pop),
      .flit_o        (<$ input.stored_wires("front")|concat $>)
  );
<%- endif %>
