<#- The blocks round an endpoint's ingress: a cutter before it, and a fork, prober or resender behind. -#>
<%- let stages = input.stages %>
<%- let beat_width = data_width + mechanisms.joins_pieces() as u32 %>
<%- if let Some(limit) = mechanisms.packet_limit %>

<% include "cutter.v" %>
  <%- if mechanisms.joins_pieces() %>
  wire front_<$ n $>_more;
  <%- endif %>
<%- endif %>
<%- if stages.forks || stages.probes || stages.resends %>

  wire <$ input.requests|bits $> held_<$ n $>_request;
  wire held_<$ n $>_last, held_<$ n $>_pop;
<%- endif %>
<%- if stages.forks || stages.resends %>
  wire <$ input.width|bits $> held_<$ n $>_header;
  wire <$ data_width|bits $> held_<$ n $>_data;
  <%- if mechanisms.joins_pieces() %>
  wire held_<$ n $>_more;
  <%- endif %>
<%- endif %>
<%- if stages.probes || stages.resends %>
  wire <$ mechanisms.answer_bits()|bits $> from_<$ n $>_answer;
<%- endif %>
<%- if stages.forks %>
  wire <$ input.requests|bits $> unused_<$ n $>_wants;
  wire unused_<$ n $>_present;
<%- include "branches.v" %>

  <$ prefix $>_fork #(
      .VCS(1), .EXITS(<$ input.requests $>), .FLITS(<$ self.limit() $>), .WIDTH(<$ beat_width + input.width $>)
  ) <$ n $>_fork (
      .clk      (clk),
      .rst      (rst),
      .request_i(held_<$ n $>_request),
      .wants_i  (held_<$ n $>_request),
      .last_i   (held_<$ n $>_last),
      .present_i(1'b0),
      .flit_i   ({held_<$ n $>_header, <$ self.beat(n, "held")|concat $>}),
      .pop_o    (held_<$ n $>_pop),
      .request_o(from_<$ n $>_request),
      .wants_o  (unused_<$ n $>_wants),
      .last_o   (from_<$ n $>_last),
      .present_o(unused_<$ n $>_present),
      .turn_i   (1'b1),
      .pop_i    (from_<$ n $>_pop),
      .flit_o   ({front_<$ n $>_header, <$ self.beat(n, "front")|concat $>})
  );
<%- else if stages.probes %>

  <$ prefix $>_prober #(.EXITS(<$ input.requests $>)) <$ n $>_prober (
      .clk      (clk),
      .rst      (rst),
      .request_i(held_<$ n $>_request),
      .last_i   (held_<$ n $>_last),
      .pop_o    (held_<$ n $>_pop),
      .request_o(from_<$ n $>_request),
      .last_o   (from_<$ n $>_last),
      .pop_i    (from_<$ n $>_pop),
      .answer_i (from_<$ n $>_answer)
  );
<%- else if stages.resends %>
  wire front_<$ n $>_waits;
  wire unused_<$ n $>_waits = front_<$ n $>_waits;

  <$ prefix $>_resender #(
      .EXITS(<$ input.requests $>), .FLITS(<$ self.limit() $>), .WIDTH(<$ beat_width + input.width $>), .DROPS(<$ MOST_DROPS $>)
  ) <$ n $>_resender (
      .clk      (clk),
      .rst      (rst),
      .request_i(held_<$ n $>_request),
      .last_i   (held_<$ n $>_last),
      .flit_i   ({held_<$ n $>_header, <$ self.beat(n, "held")|concat $>}),
      .pop_o    (held_<$ n $>_pop),
      .request_o(from_<$ n $>_request),
      .last_o   (from_<$ n $>_last),
      .pop_i    (from_<$ n $>_pop),
      .answer_i (from_<$ n $>_answer),
      .flit_o   ({front_<$ n $>_header, <$ self.beat(n, "front")|concat $>}),
      .waits_o  (front_<$ n $>_waits)
  );
<%- endif %>
