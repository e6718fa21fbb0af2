<%- if let Some((branches, by_source)) = admission.branches %>
  wire <$ input.requests|bits $> in_<$ n $>_routes;

  <$ branches $> (
      .trees_i   (<$ n $>_trees_i),
  <%- if by_source %>
      .index_i   ({in_<$ n $>_source, in_<$ n $>_group}),
  <%- else %>
      .index_i   (in_<$ n $>_group),
  <%- endif %>
      .is_group_i(|in_<$ n $>_group),
      .vc_i      (<% if input.is_link %>in_<$ n $>_valid<% else %>1'b1<% endif %>),
      .route_i   (in_<$ n $>_route),
      .routes_o  (in_<$ n $>_routes)
  );
<%- endif %>
