<%- macro gap(indent) -%>
  <%- if let Some(indent) = indent %>
<$ " ".repeat(**indent) $><% else %> <% endif -%>
<%- endmacro -%>
<%- match self -%>
<%- when Self::Name(name) -%> <$ name $>
<%- when Self::Integer(number) -%> <$ number $>
<%- when Self::Literal { width, radix, digits } -%> <$ width $>'<$ radix $><$ digits $>
<%- when Self::Bit(of, index) -%> <$ of $>[<$ index $>]
<%- when Self::Slice { of, offset, width } -%> <$ of $>[<$ offset $>+:<$ width $>]
<%- when Self::Element { of, index, width } -%> <$ of $>[<$ index $>*<$ width $>+:<$ width $>]
<%- when Self::Concat { parts, indent } -%>
  <%- if parts.len() > 1 %>{<% endif -%>
  <%- for part in parts.iter().rev() %><$ part $><% if !loop.last %>,<$ gap(indent) $><% endif %><% endfor -%>
  <%- if parts.len() > 1 %>}<% endif -%>
<%- when Self::Unary(operator, operand) -%> <$ operator $><$ operand $>
<%- when Self::Chain { operator, terms, indent } -%>
  <%- for term in terms %><$ term $><% if !loop.last %> <$ operator $><$ gap(indent) $><% endif %><% endfor -%>
<%- when Self::Group(inner) -%> (<$ inner $>)
<%- endmatch -%>
