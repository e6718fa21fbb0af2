<$ module $>
<%- if !parameters.is_empty() %> #(
  <%- if is_tall %>
      <$ parameters|join(", ") $>
  <% else %><$ parameters|join(", ") $><% endif -%>
)
<%- endif %> <$ name $>
