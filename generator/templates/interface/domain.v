  // ---- The domain of <$ pin $>, on <$ domain.clock $>
<% if crosses_clocks %>
  wire <$ domain.near_reset $>, <$ domain.flush $>, <$ domain.reset $>, <$ domain.discard $>;
  wire unused_domain_<$ id $> = &{<$ domain.near_reset $>, <$ domain.discard $>};

  <$ instance $> (
      .clk       (clk),
      .rst       (rst),
      .near_rst_o(<$ domain.near_reset $>),
      .far_clk   (<$ domain.clock $>),
      .far_rst   (<$ pin $>),
      .flush_o   (<$ domain.flush $>),
      .far_rst_o (<$ domain.reset $>),
      .discard_o (<$ domain.discard $>)
  );
<%- else %>
  wire <$ domain.discard $>;
  wire unused_domain_<$ id $> = <$ domain.discard $>;

  <$ instance $> (
      .clk      (clk),
      .rst      (rst),
      .own_rst  (<$ pin $>),
      .discard_o(<$ domain.discard $>)
  );
<%- endif %>

  assign <$ domain.held $> = <$ domain.flush $> || <$ domain.reset $>;
