  // Recovery. A head is suspect when all the outputs that it seeks are stuck.
<%- if !watch.outputs.is_empty() %>
  <%- if let Some(busy) = watch.busy %>
  wire <$ watch.bits|bits $> threshold;

  <$ prefix $>_fuzzy_threshold #(
      .VCS(<$ watch.busy_vcs $>), .BITS(<$ watch.bits $>), .FLOOR(<$ watch.recovery.timeout $>), .CEILING(<$ watch.recovery.ceiling() $>)
  ) detector (
      .clk        (clk),
      .rst        (rst),
      .busy_i     (<$ busy|concat $>),
      .threshold_o(threshold)
  );
  <%- else %>
  wire <$ watch.bits|bits $> threshold = <$ watch.bits $>'d<$ watch.recovery.timeout $>;
  <%- endif %>
<%- endif %>
<%- for (n, pool) in watch.outputs %>

  wire to_<$ n $>_stuck;

  <$ prefix $>_stuck_timer #(.BITS(<$ watch.bits $>)) to_<$ n $>_timer (
      .clk        (clk),
      .rst        (rst),
      .blocked_i  (!(|<$ pool $>_free) && !(|to_<$ n $>_send_o)),
      .threshold_i(threshold),
      .stuck_o    (to_<$ n $>_stuck)
  );
<%- endfor %>
<% for suspect in watch.suspects %>
  <%- if let Some((seeking, stuck)) = suspect %>
  assign suspects[<$ loop.index0 $>] = |<$ seeking $> && !(|(<$ seeking $> & ~<$ stuck|concat $>));
  <%- else %>
  assign suspects[<$ loop.index0 $>] = 1'b0;
  <%- endif %>
<%- endfor %>
  wire unused_rescue = &{rescued<% for (n, _) in watch.outputs %>, to_<$ n $>_stuck<% endfor %>};

  <$ prefix $>_rescue #(.LANES(<$ watch.suspects.len() $>)) rescue (
      .clk        (clk),
      .rst        (rst),
      .suspects_i (suspects),
      .rescued_o  (rescued),
      .entered_i  (<$ watch.entries|any_of $>),
      .delivered_i(<$ watch.deliveries|any_of $>),
      .alarm_o    (alarm_o),
      .permit_i   (permit_i),
      .done_o     (done_o)
  );
