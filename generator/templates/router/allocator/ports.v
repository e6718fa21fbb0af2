<%- for input in inputs %>,
    input  wire <$ (input.vcs * input.requests)|bits $> from_<$ input.name $>_request_i,
    input  wire <$ input.vcs|bits $> from_<$ input.name $>_last_i,
  <%- if input.is_link %>
    <%- if has_marks %>
    input  wire <$ input.vcs|bits $> from_<$ input.name $>_mark_i,
    <%- endif %>
    input  wire <$ (input.vcs * input.requests)|bits $> from_<$ input.name $>_lookahead_i,
    input  wire <$ input.vcs|bits $> from_<$ input.name $>_present_i,
    output wire <$ input.vcs|bits $> from_<$ input.name $>_switch_grant_o,
  <%- endif %>
    output wire <$ input.vcs|bits $> from_<$ input.name $>_pop_o
<%- endfor %>
<%- for output in outputs %>,
    input  wire <$ output.vcs|bits $> to_<$ output.name $>_credit_i,
  <%- if output.is_link %>
    input  wire <$ output.vcs|bits $> to_<$ output.name $>_credit_return_i,
  <%- endif %>
    output wire <$ output.vcs|bits $> to_<$ output.name $>_send_o,
    output wire <$ output.vcs|bits $> to_<$ output.name $>_idle_o,
  <%- if has_marks && output.is_link %>
    output wire <$ output.vcs|bits $> to_<$ output.name $>_mark_o,
  <%- endif %>
    output wire <$ output.selects.len()|bits $> to_<$ output.name $>_select_o
<%- endfor %>
