<#- The block behind an endpoint's ingress: a fork, a circuit's set-up or a retransmission buffer. -#>
<%- if admission.repeats_flits() || admission.circuit_setup.is_some() %>

  wire <$ input.requests|bits $> held_<$ n $>_request;
  wire held_<$ n $>_last, held_<$ n $>_pop;
<%- endif %>
<%- if admission.repeats_flits() %>
  wire <$ input.width|bits $> held_<$ n $>_header;
  wire <$ data_width|bits $> held_<$ n $>_data;
<%- endif %>
<%- if plane.family.ack_bits() > 0 %>
  wire <$ plane.family.ack_bits()|bits $> from_<$ n $>_ack;
<%- endif %>
<%- if let Some(fork) = admission.fork %>
  wire <$ input.requests|bits $> unused_<$ n $>_lookahead;
  wire unused_<$ n $>_present;
<%- include "branches.v" %>

  <$ fork $> (
      .clk           (clk),
      .rst           (rst),
      .request_i     (held_<$ n $>_request),
      .lookahead_i   (held_<$ n $>_request),
      .last_i        (held_<$ n $>_last),
      .present_i     (1'b0),
      .flit_i        ({held_<$ n $>_header, held_<$ n $>_data}),
      .pop_o         (held_<$ n $>_pop),
      .request_o     (from_<$ n $>_request),
      .lookahead_o   (unused_<$ n $>_lookahead),
      .last_o        (from_<$ n $>_last),
      .present_o     (unused_<$ n $>_present),
      .switch_grant_i(1'b1),
      .pop_i         (from_<$ n $>_pop),
      .flit_o        ({front_<$ n $>_header, front_<$ n $>_data})
  );
<%- else if let Some(circuit_setup) = admission.circuit_setup %>

  <$ circuit_setup $> (
      .clk      (clk),
      .rst      (rst),
      .request_i(held_<$ n $>_request),
      .last_i   (held_<$ n $>_last),
      .pop_o    (held_<$ n $>_pop),
      .request_o(from_<$ n $>_request),
      .last_o   (from_<$ n $>_last),
      .pop_i    (from_<$ n $>_pop),
      .ack_i    (from_<$ n $>_ack)
  );
<%- else if let Some(retransmission) = admission.retransmission %>
  wire front_<$ n $>_waits;
  wire unused_<$ n $>_waits = front_<$ n $>_waits;

  <$ retransmission $> (
      .clk      (clk),
      .rst      (rst),
      .request_i(held_<$ n $>_request),
      .last_i   (held_<$ n $>_last),
      .flit_i   ({held_<$ n $>_header, held_<$ n $>_data}),
      .pop_o    (held_<$ n $>_pop),
      .request_o(from_<$ n $>_request),
      .last_o   (from_<$ n $>_last),
      .pop_i    (from_<$ n $>_pop),
      .ack_i    (from_<$ n $>_ack),
      .flit_o   ({front_<$ n $>_header, front_<$ n $>_data}),
      .waits_o  (front_<$ n $>_waits)
  );
<%- endif %>
