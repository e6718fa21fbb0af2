<%- match self -%>
<%- when Self::Name(name) -%> <$ name $>
<%- when Self::Integer(number) -%> <$ number $>
<%- when Self::Literal { width, radix, digits } -%> <$ width $>'<$ radix $><$ digits $>
<%- when Self::Bit(of, index) -%> <$ of $>[<$ index $>]
<%- when Self::Slice { of, offset, width } -%> <$ of $>[<$ offset $>+:<$ width $>]
<%- when Self::Element { of, index, width } -%> <$ of $>[<$ index $>*<$ width $>+:<$ width $>]
<%- when Self::Concat { parts, wrap } -%>
  <%- if parts.len() > 1 %>{<% endif -%>
  <%- for part in parts.iter().rev() %><% if parts.len() > 1 %><$ Wrap::before(wrap, &loop.index0) $><% endif %><$ part $><% if !loop.last %>,<% endif %><% endfor -%>
  <%- if parts.len() > 1 %>}<% endif -%>
<%- when Self::Unary(operator, operand) -%> <$ operator $><$ operand $>
<%- when Self::Chain { operator, terms, wrap } -%>
  <%- for term in terms %><% if !loop.first %> <$ operator $><$ Wrap::before(wrap, &loop.index0) $><% endif %><$ term $><% endfor -%>
<%- when Self::Group(inner) -%> (<$ inner $>)
<%- endmatch -%>
