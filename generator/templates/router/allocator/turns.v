
  // Each turn's bit among the requests of its input, and among those of its arbiter.
<%- for turn in wiring.turns() %>
  localparam <$ turn.request.name $> = <$ turn.request.value $>, <$ turn.place.name $> = <$ turn.place.value $>;
<%- endfor %>