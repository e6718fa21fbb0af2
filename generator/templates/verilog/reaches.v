<%- if !used.is_empty() %>

  // Bit d is set where a sender may send to endpoint d.
<%- for (number, reach) in used %>
  localparam <$ self.width()|bits $> REACH_<$ number $> = <$ self.in_hex(reach) $>;
<%- endfor %>
<%- endif -%>
