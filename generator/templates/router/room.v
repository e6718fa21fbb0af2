<%- if !output.rooms.is_empty() %>
<%- let n = output.name %>
  wire <$ vcs|bits $> to_<$ n $>_room, <% if !self.credits_packets() %>unused_<% endif %>to_<$ n $>_gain;
  <%- if self.credits_packets() %>
  wire <$ vcs|bits $> unused_to_<$ n $>_credit;
  // A head needs room for the longest packet, so the flits behind it always have theirs.
  assign to_<$ n $>_credit = to_<$ n $>_room | ~to_<$ n $>_idle;
  <%- else if has_counters %>
  wire to_<$ n $>_asked;
  <%- endif %>
  <%- for room in output.rooms %>
  <%- let v = loop.index0 %>
    <%- match room %>
    <%- when Room::Always %>
  assign {to_<$ n $>_room[<$ v $>], unused_to_<$ n $>_gain[<$ v $>]} = 2'b10;
    <%- when Room::Credit %>
  assign {to_<$ n $>_room[<$ v $>], unused_to_<$ n $>_gain[<$ v $>]} = {to_<$ n $>_credit[<$ v $>], 1'b0};
    <%- when Room::Counted(counter) %>

  <$ counter $> (
      .clk     (clk),
      .rst     (rst),
      .spend_i (to_<$ n $>_send[<$ v $>]),
      .return_i(<$ n $>_credit_i[<$ v $>]),
      .room_o  (to_<$ n $>_room[<$ v $>]),
      .gain_o  (<% if !self.credits_packets() %>unused_<% endif %>to_<$ n $>_gain[<$ v $>])
  );
    <%- endmatch %>
  <%- endfor %>
<%- endif %>
