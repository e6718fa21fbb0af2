  // Recovery. A head is suspect when all the outputs that it requests are stuck.
<%- if !watch.timers.is_empty() %>
  <%- if let Some((detector, busy)) = watch.detector %>
  wire <$ watch.bits|bits $> threshold;

  <$ detector $> (
      .clk        (clk),
      .rst        (rst),
      .busy_i     (<$ busy|concat $>),
      .threshold_o(threshold)
  );
  <%- else %>
  wire <$ watch.bits|bits $> threshold = <$ watch.bits $>'d<$ watch.timeout $>;
  <%- endif %>
<%- endif %>
<%- for timer in watch.timers %>
<%- let n = timer.output %>

  wire to_<$ n $>_stuck;

  <$ timer.instance $> (
      .clk        (clk),
      .rst        (rst),
      .blocked_i  (!(|<$ timer.candidates $>_free) && !(|to_<$ n $>_send_o)),
      .threshold_i(threshold),
      .stuck_o    (to_<$ n $>_stuck)
  );
<%- endfor %>
<% for (place, suspect) in watch.suspects %>
<%- if let Some(suspect) = suspect %>
  assign suspects[<$ place $>] = |<$ suspect.requests $> && !(|(<$ suspect.requests $> & ~<$ suspect.stuck|concat $>));
<%- else %>
  assign suspects[<$ place $>] = 1'b0;
<%- endif %>
<%- endfor %>
  wire unused_rescue = &{rescued<% for timer in watch.timers %>, to_<$ timer.output $>_stuck<% endfor %>};

  <$ watch.rescue $> (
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
