<%- if pair.goes_in || !pair.has_bus %>
  wire in_<$ n $>_valid, in_<$ n $>_ready, in_<$ n $>_last;
  wire <$ dest_width|bits $> in_<$ n $>_id;
  wire <$ width|bits $> in_<$ n $>_payload;
<%- endif %>
<%- if pair.comes_out %>
  wire out_<$ n $>_valid, out_<$ n $>_ready, out_<$ n $>_last;
  wire <$ id_width|bits $> out_<$ n $>_id;
  wire <$ width|bits $> out_<$ n $>_payload;
<%- endif %>
<%- if !pair.goes_in %>

  assign {fabric_in_valid[<$ n $>], <$ fabric_in $>} = <$ word_width + 1 $>'d0;
  <%- if !pair.has_bus %>
  assign in_<$ n $>_ready = 1'b1;
  wire unused_in_<$ n $> = &{in_<$ n $>_valid, in_<$ n $>_last, in_<$ n $>_id, in_<$ n $>_payload};
  <%- endif %>
<%- else if let Some(id) = domain.own %>

  <$ prefix $>_async_fifo #(.WIDTH(<$ word_width $>)) in_<$ n $>_<$ prefix $>_crossing (
      .write_clk(<$ domain.clock $>),
      .write_rst(<$ domain.flush $>),
      .valid_i  (in_<$ n $>_valid),
      .ready_o  (in_<$ n $>_ready),
      .word_i   ({in_<$ n $>_last, in_<$ n $>_id, in_<$ n $>_payload}),
      .read_clk (clk),
      .read_rst (domain_<$ id $>_near_rst),
      .valid_o  (fabric_in_valid[<$ n $>]),
      .ready_i  (fabric_in_ready[<$ n $>]),
      .word_o   (<$ fabric_in $>)
  );
<%- else %>

  assign {fabric_in_valid[<$ n $>], in_<$ n $>_ready} = {in_<$ n $>_valid, fabric_in_ready[<$ n $>]};
  assign <$ fabric_in $> = {in_<$ n $>_last, in_<$ n $>_id, in_<$ n $>_payload};
<%- endif %>
<%- if !pair.comes_out %>

  assign fabric_out_ready[<$ n $>] = 1'b1;
<%- else if let Some(id) = domain.own %>

  <$ prefix $>_async_fifo #(.WIDTH(<$ word_width $>)) out_<$ n $>_<$ prefix $>_crossing (
      .write_clk(clk),
      .write_rst(domain_<$ id $>_near_rst),
      .valid_i  (fabric_out_valid[<$ n $>]),
      .ready_o  (fabric_out_ready[<$ n $>]),
      .word_i   (<$ fabric_out $>),
      .read_clk (<$ domain.clock $>),
      .read_rst (<$ domain.flush $>),
      .valid_o  (out_<$ n $>_valid),
      .ready_i  (out_<$ n $>_ready),
      .word_o   ({out_<$ n $>_last, out_<$ n $>_id, out_<$ n $>_payload})
  );
<%- else %>

  assign {out_<$ n $>_valid, fabric_out_ready[<$ n $>]} = {fabric_out_valid[<$ n $>], out_<$ n $>_ready};
  assign {out_<$ n $>_last, out_<$ n $>_id, out_<$ n $>_payload} = <$ fabric_out $>;
<%- endif -%>
