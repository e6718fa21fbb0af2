<#- Candidate VCs with parked grants, whose arbiter is a block of its own. #>
<%- let has_priorities = candidates.arbiter == Arbiter::FixedPriority %>
  wire <$ turns|bits $> <$ p $>_waiting, <$ p $>_winner<% if has_priorities %>, <$ p $>_beaten<% endif %>;
  wire <$ (turns * candidates.vcs)|bits $> unused_<$ p $>_owners;
  wire <$ p $>_free;

  <$ blocks.arbiter $> (
      .clk      (clk),
      .rst      (rst),
      .request_i(<$ p $>_waiting),
      .accept_i (<$ p $>_free && |<$ p $>_waiting),
<%- if has_priorities %>
      .beaten_o (<$ p $>_beaten),
<%- endif %>
      .grant_o  (<$ p $>_winner)
  );

  <$ parked_vcs $> (
      .clk           (clk),
      .rst           (rst),
      .request_i     (<$ candidates.of_requests("request_i")|concat $>),
      .lookahead_i   (<$ candidates.look_ahead_requests()|concat $>),
      .last_i        (<$ candidates.of_vcs("last_i")|concat $>),
      .yields_i      (<% if has_priorities %><$ p $>_beaten<% else %>{<$ turns $>{1'b1}}<% endif %>),
      .input_grant_i (<$ candidates.input_grants()|concat $>),
      .output_grant_i(<$ candidates.part_of(n, "switch_grant") $>),
      .credit_i      (<$ candidates.part_of(n, "credit_i") $>),
      .kept_i        (<$ candidates.vcs $>'d0),
      .waiting_o     (<$ p $>_waiting),
      .winner_i      (<$ p $>_winner),
      .free_o        (<$ p $>_free),
      .owners_o      (unused_<$ p $>_owners),
      .connect_o     (<$ p $>_connect),
      .offer_o       (<$ p $>_offer),
      .send_o        (<$ candidates.part_of(n, "send_o") $>),
      .hold_o        (<$ candidates.part_of(n, "hold") $>),
      .wanted_o      (<$ candidates.part_of(n, "wanted") $>),
      .idle_o        (<$ candidates.part_of(n, "idle_o") $>)
  );
