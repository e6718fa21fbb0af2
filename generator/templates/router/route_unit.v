  <$ route_unit $> (
<%- for constant in routed_by %>
      .<$ constant.name $>_i(<$ constant.name $>_i),
<%- endfor %>
<%- for input in inputs %>
  <%- for field in input.tested %>
      .<$ input.name $>_<$ field.name $>_i(in_<$ input.name $>_<$ field.name $>),
  <%- endfor %>
      .<$ input.name $>_route_o(in_<$ input.name $>_route)<% if !loop.last %>,<% endif %>
<%- endfor %>
  );
