<%- let (p, turns) = (candidates.name.clone(), candidates.turns.len()) %>
  wire <$ turns|bits $> <$ p $>_request = <$ self.requests(candidates)|concat $>;
  wire <$ turns|bits $> <$ p $>_filled = <$ candidates.of_vcs("filled")|concat $>;
  wire <$ turns|bits $> <$ p $>_winner, <$ p $>_grant, <$ p $>_owning, <$ p $>_connect, <$ p $>_offer;
  wire <$ (turns * candidates.vcs)|bits $> <$ p $>_owners;
  wire <$ candidates.vcs|bits $> <$ p $>_free;
  wire <$ p $>_ample;
  wire unused_<$ p $> = &{<$ p $>_owners, <$ p $>_free, <$ p $>_ample};
  wire <$ p $>_accepted = |<$ candidates.of_requests("vc_accept")|concat $>;
<%- if let Some(ack_path) = blocks.ack_path %>
  wire <$ candidates.vcs|bits $> <$ p $>_head = <$ candidates.part_of(n, "send_o") $> & <$ candidates.part_of(n, "idle_o") $>;
  wire <$ candidates.vcs|bits $> <$ p $>_awaiting;
  wire <$ (turns * ack_bits)|bits $> <$ p $>_acks;

  <$ ack_path $> (
      .clk       (clk),
      .rst       (rst),
      .owners_i  (<$ p $>_owners),
      .head_i    (<$ p $>_head),
<%- if output.is_link %>
      .ack_i     (to_<$ n $>_ack_i[<$ candidates.first * ack_bits $>+:<$ candidates.vcs * ack_bits $>]),
<%- else %>
      .ack_i     (<% if ack_bits == 2 %>{1'b0, <$ p $>_head}<% else %><$ p $>_head<% endif %>),  // the endpoint accepts it
<%- endif %>
      .awaiting_o(<$ p $>_awaiting),
      .acks_o    (<$ p $>_acks)
  );
<%- endif %>
<%- if let Some(round_keeper) = blocks.round_keeper %>
  wire <$ turns|bits $> <$ p $>_goes_on, unused_<$ p $>_shared;

  <$ round_keeper $> (
      .clk      (clk),
      .rst      (rst),
      .tail_i   (<$ p $>_offer & <$ candidates.input_grants()|concat $> & <$ candidates.of_vcs("last_i")|concat $>),
      .mark_i   (<$ candidates.marks()|concat $>),
      .accept_i (<$ p $>_accepted),
      .goes_on_o(<$ p $>_goes_on)
  );
<%- else if has_marks %>
  wire unused_<$ p $>_marks = &<$ candidates.marks()|concat $>;
  assign <$ output.marks(candidates) $> = <$ candidates.part_of(n, "idle_o") $>;  // each packet is a round
<%- endif %>
<% if let Some(arbiter) = blocks.arbiter %>
<%- if candidates.arbiter == Arbiter::FixedPriority %>
  wire <$ turns|bits $> unused_<$ p $>_beaten;
<% endif %>
  <$ arbiter $> (
      .clk      (clk),
      .rst      (rst),
<%- if blocks.round_keeper.is_some() %>
      .goes_on_i(<$ p $>_goes_on),
      .shared_o (unused_<$ p $>_shared),
      .free_i   (|<$ p $>_free),
      .send_i   (<$ candidates.part_of(n, "send_o") $>),
      .idle_i   (<$ candidates.part_of(n, "idle_o") $>),
      .mark_o   (<$ output.marks(candidates) $>),
<%- else if candidates.arbiter == Arbiter::FixedPriority %>
      .beaten_o (unused_<$ p $>_beaten),
<%- endif %>
      .request_i(<$ p $>_request),
      .accept_i (<$ p $>_accepted),
      .grant_o  (<$ p $>_winner)
  );
<%- else %>
  assign <$ p $>_winner = <$ p $>_request;
<%- endif %>

  <$ blocks.output_vcs $> (
      .clk           (clk),
      .rst           (rst),
      .filled_i      (<$ p $>_filled),
      .coming_i      (<$ candidates.of_vcs("coming")|concat $>),
      .last_i        (<$ candidates.of_vcs("last_i")|concat $>),
      .input_grant_i (<$ candidates.input_grants()|concat $>),
      .output_grant_i(<$ candidates.part_of(n, "switch_grant") $>),
      .credit_i      (<$ candidates.part_of(n, "credit_i") $>),
      .room_i        (<% if output.is_link %><$ candidates.part_of(n, "room_i") $><% else %>1'b1<% endif %><% if ack_bits > 0 %> & ~<$ p $>_awaiting<% endif %>),
      .winner_i      (<$ p $>_winner),
      .grant_o       (<$ p $>_grant),
      .free_o        (<$ p $>_free),
      .ample_o       (<$ p $>_ample),
      .accept_i      (<$ p $>_accepted),
      .owners_o      (<$ p $>_owners),
      .owning_o      (<$ p $>_owning),
      .connect_o     (<$ p $>_connect),
      .offer_o       (<$ p $>_offer),
      .send_o        (<$ candidates.part_of(n, "send_o") $>),
      .hold_o        (<$ candidates.part_of(n, "hold") $>),
      .wanted_o      (<$ candidates.part_of(n, "wanted") $>),
      .idle_o        (<$ candidates.part_of(n, "idle_o") $>)
  );