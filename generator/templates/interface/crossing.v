<$ inner $>
<%- if let Some(fifo) = inward %>

  <$ fifo $> (
      .write_clk(<$ domain.clock $>),
      .write_rst(<$ domain.flush $>),
      .valid_i  (<$ outer.inward.valid $>),
      .ready_o  (<$ outer.inward.ready $>),
      .word_i   (<$ outer.inward.word() $>),
      .read_clk (clk),
      .read_rst (<$ domain.near_reset $>),
      .valid_o  (<$ inner.inward.valid $>),
      .ready_i  (<$ inner.inward.ready $>),
      .word_o   (<$ inner.inward.word() $>)
  );
<%- else %>

  // It talks to nobody, so its guard passes nothing on.
  assign {<$ outer.inward.ready $>, <$ inner.inward.valid $>} = 2'b10;
  assign <$ inner.inward.word() $> = <$ inner.inward.word_width() $>'d0;
  wire unused_in_<$ outer.sends $> = &{<$ outer.inward.valid $>, <$ inner.inward.ready $>, <$ outer.inward.word() $>};
<%- endif %>
<%- if let (Some(fifo), Some(from), Some(to)) = (&outward, &inner.outward, &outer.outward) %>

  <$ fifo $> (
      .write_clk(clk),
      .write_rst(<$ domain.near_reset $>),
      .valid_i  (<$ from.valid $>),
      .ready_o  (<$ from.ready $>),
      .word_i   (<$ from.word() $>),
      .read_clk (<$ domain.clock $>),
      .read_rst (<$ domain.flush $>),
      .valid_o  (<$ to.valid $>),
      .ready_i  (<$ to.ready $>),
      .word_o   (<$ to.word() $>)
  );
<%- endif %>
