<%- for stream in self.each() %>
  wire <$ stream.valid $>, <$ stream.ready $>, <$ stream.last $><% if let Some(more) = stream.more %>, <$ more $><% endif %>;
  wire <$ stream.id_width|bits $> <$ stream.id $>;
  wire <$ stream.payload_width|bits $> <$ stream.payload $>;
<%- endfor %>
