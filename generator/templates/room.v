<%- if output.is_link && (mechanisms.claims_vcs() || mechanisms.needs_room()) %>
<%- let n = output.name %>
  wire <$ vcs|bits $> to_<$ n $>_room, <% if !self.credits_packets() %>unused_<% endif %>to_<$ n $>_gain;
  <%- if self.credits_packets() %>
  wire <$ vcs|bits $> unused_to_<$ n $>_credit;
  // A head needs room for the longest packet, so the flits behind it always have theirs.
  assign to_<$ n $>_credit = to_<$ n $>_room | ~to_<$ n $>_closed;
  <%- else if has_counters %>
  wire to_<$ n $>_asked;
  <%- endif %>
  <%- for need in output.rooms %>
  <%- let v = loop.index0 %>
    <%- if *need <= 1 && !self.credits_packets() %>
  assign {to_<$ n $>_room[<$ v $>], unused_to_<$ n $>_gain[<$ v $>]} = <% if *need == 0 %>2'b10<% else %>{to_<$ n $>_credit[<$ v $>], 1'b0}<% endif %>;
    <%- else %>

  <$ prefix $>_room #(.DEPTH(<$ depth $>), .NEED(<$ need $>)) <$ n $>_room<$ v $> (
      .clk     (clk),
      .rst     (rst),
      .spend_i (to_<$ n $>_send[<$ v $>]),
      .refund_i(<$ n $>_credit_i[<$ v $>]),
      .room_o  (to_<$ n $>_room[<$ v $>]),
      .gain_o  (<% if !self.credits_packets() %>unused_<% endif %>to_<$ n $>_gain[<$ v $>])
  );
    <%- endif %>
  <%- endfor %>
<%- endif %>
