<%- if let Some(trees) = input.trees %>
  wire <$ input.requests|bits $> in_<$ n $>_exits;

  <$ prefix $>_branches #(
      .VCS(<$ input.lanes $>), .EXITS(<$ input.requests $>), .INDEX_BITS(<$ trees.index_bits $>), .STRIDE_BITS(<$ trees.stride_bits $>)
  ) <$ n $>_branches (
      .trees_i   (<$ n $>_trees_i),
  <%- if trees.by_source && input.is_link %>
      .index_i   ({in_<$ n $>_source, in_<$ n $>_group}),
  <%- else %>
      .index_i   (in_<$ n $>_group),
  <%- endif %>
      .is_group_i(|in_<$ n $>_group),
      .lane_i    (<% if input.is_link %>in_<$ n $>_valid<% else %>1'b1<% endif %>),
      .exit_i    (in_<$ n $>_exit),
      .exits_o   (in_<$ n $>_exits)
  );
<%- endif %>
