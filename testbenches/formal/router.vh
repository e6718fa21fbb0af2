// SPDX-License-Identifier: MIT OR Apache-2.0
// What joins a router's blocks: each flit that leaves an input VC is sent once, on the output that it
// asked for, unchanged and in time. This is a template, which is filled in for each variant.
formal_power_on f_power_on (rst);

// The router may be anywhere, but it does not move.
<%- for name in constants %>
wire [$bits(<$ name $>_i)-1:0] f_<$ name $> = $anyconst;
`LEGAL(<$ name $>_i == f_<$ name $>)
<%- endfor %>

// The blocks' properties are of their own ports. These carry them to the router's.
<%- for Join { property, instance, port, outer } in joins %>
(* hierconn *) wire [$bits({<$ outer $>})-1:0] \<$ instance $>.<$ port $> ;
formal_assert <$ property $>_<$ instance.replace('.', "_") $>_<$ port $> (\<$ instance $>.<$ port $> == {<$ outer $>});
<%- endfor %>

wire [<$ inputs.len() + outputs.len() - 1 $>:0] f_too_long;
<%- for input in inputs %>
<%- let n = input.name %>

// From <$ n $>
wire [<$ input.vcs $>*`TIME_BITS-1:0] f_from_<$ n $>_until;

formal_port #(<$ input.vcs $>, 1) f_from_<$ n $> (
    .clk, .rst, .moves_i(from_<$ n $>_pop), .last_i(|(from_<$ n $>_pop & from_<$ n $>_last)),
    .too_long_o(f_too_long[<$ loop.index0 $>]),
    .turn_i(<% if input.is_link %>from_<$ n $>_switch_grant<% else %>1'b1<% endif %>), .holds_i(1'b1), .holder_i(`TIME_BITS'd0), .until_o(f_from_<$ n $>_until)
);
<%- for bits in input.request_bits %>
`HOLDS(in_order_<$ n $>_<$ loop.index0 $>_has_a_turn, !from_<$ n $>_pop[<$ loop.index0 $>]
    <%- for bit in bits %> || from_<$ n $>_request[<$ bit $>]<% endfor %>)
<%- endfor %>
<%- if !input.is_link %>
`HOLDS(in_order_<$ n $>_source, front_<$ n $>_source == <$ n $>_id_i)
<%- else if let Some(depth) = input.queue_depth %>
  (* hierconn *) wire [`COUNT-1:0] \<$ n $>_buffer.f_depth ;
  assign \<$ n $>_buffer.f_depth = <$ depth $>;

`ifdef LEMMAS
(* hierconn *) wire [<$ input.vcs $>*(2*`COUNT+1+$bits(queue_<$ n $>_word))-1:0] \<$ n $>_buffer.f_view , \<$ n $>_queue.f_view ;
assign \<$ n $>_queue.f_view = \<$ n $>_buffer.f_view ;
`endif
<%- endif %>
<%- endfor %>
<%- for output in outputs %>
<%- let n = output.name %>

// To <$ n $>
wire [<$ output.vcs $>*`TIME_BITS-1:0] f_to_<$ n $>_flits, f_to_<$ n $>_until;
(* hierconn *) wire [<$ output.vcs - 1 $>:0] \allocator.to_<$ n $>_switch_grant ;
<%- for candidates in output.candidates %>
<%- let p = candidates.name %>

wire [<$ candidates.turns.len() - 1 $>:0] f_<$ p $>_request, f_<$ p $>_moves, f_<$ p $>_last, f_<$ p $>_mark;
wire [<$ candidates.turns.len() $>*`TIME_BITS-1:0] f_<$ p $>_until;
wire `TIME f_<$ p $>_holder, f_<$ p $>_spare;
wire f_<$ p $>_holds, f_<$ p $>_served, f_<$ p $>_too_long;
(* hierconn *) wire [<$ candidates.vcs $>*<$ candidates.turns.len() $>-1:0] \allocator.<$ p $>_arbiter.f_owners ;
(* hierconn *) wire [<$ candidates.feeds.len() - 1 $>:0] \allocator.<$ p $>_arbiter.f_pointer ;
(* hierconn *) wire [<$ candidates.turns.len() - 1 $>:0] \allocator.<$ p $>_arbiter.f_granted ;
(* hierconn *) wire [<$ candidates.vcs $>*`COUNT-1:0] \allocator.<$ p $>_arbiter.f_grace ;
(* hierconn *) wire \allocator.<$ p $>_arbiter.f_is_due ;
<%- for turn in candidates.turns %>
assign f_<$ p $>_request[<$ loop.index0 $>] = from_<$ turn.input $>_request[<$ turn.request_bit $>];
assign f_<$ p $>_moves[<$ loop.index0 $>] = from_<$ turn.input $>_request[<$ turn.request_bit $>] && from_<$ turn.input $>_pop[<$ turn.vc $>];
assign f_<$ p $>_last[<$ loop.index0 $>] = from_<$ turn.input $>_last[<$ turn.vc $>];
assign f_<$ p $>_mark[<$ loop.index0 $>] = from_<$ turn.input $>_<% if turn.has_mark %>mark<% else %>last<% endif %>[<$ turn.vc $>];
assign f_<$ p $>_until[<$ loop.index0 $>*`TIME_BITS+:`TIME_BITS] = f_from_<$ turn.input $>_until[<$ turn.vc $>*`TIME_BITS+:`TIME_BITS];
<%- endfor %>

`HOLDS(in_order_<$ p $>_sends, |to_<$ n $>_send[<$ candidates.first $>+:<$ candidates.vcs $>] == |f_<$ p $>_moves)

formal_rounds #(<$ candidates.sizes() $>, <% if output.has_marks %>1<% else %>0<% endif %>) f_<$ p $>_rounds (
    clk, rst, f_<$ p $>_request, f_<$ p $>_moves, f_<$ p $>_last, f_<$ p $>_mark,
    to_<$ n $>_send[<$ candidates.first $>+:<$ candidates.vcs $>], to_<$ n $>_idle[<$ candidates.first $>+:<$ candidates.vcs $>], to_<$ n $>_<% if output.has_marks %>mark<% else %>idle<% endif %>[<$ candidates.first $>+:<$ candidates.vcs $>], f_<$ p $>_too_long,
    \allocator.<$ p $>_arbiter.f_owners , \allocator.<$ p $>_arbiter.f_pointer , \allocator.<$ p $>_arbiter.f_grace , \allocator.<$ p $>_arbiter.f_is_due , f_<$ p $>_spare
);

formal_service #(<$ candidates.sizes() $>, <$ candidates.wait.turns $>, <$ candidates.wait.credit $>, <$ candidates.wait.flit $>, <$ candidates.wait.bound $>) f_<$ p $> (
    clk, rst, f_<$ p $>_request, f_<$ p $>_moves,
    to_<$ n $>_send[<$ candidates.first $>+:<$ candidates.vcs $>], to_<$ n $>_credit[<$ candidates.first $>+:<$ candidates.vcs $>], to_<$ n $>_idle[<$ candidates.first $>+:<$ candidates.vcs $>], |f_too_long || f_<$ p $>_too_long, f_<$ p $>_served,
    \allocator.<$ p $>_arbiter.f_owners , \allocator.<$ p $>_arbiter.f_pointer , \allocator.<$ p $>_arbiter.f_granted ,
    \allocator.<$ p $>_arbiter.f_grace [0+:`COUNT], f_<$ p $>_spare, \allocator.to_<$ n $>_switch_grant [<$ candidates.first $>+:<$ candidates.vcs $>],
    f_to_<$ n $>_flits[<$ candidates.first $>*`TIME_BITS+:<$ candidates.vcs $>*`TIME_BITS], f_to_<$ n $>_until[<$ candidates.first $>*`TIME_BITS+:<$ candidates.vcs $>*`TIME_BITS],
    f_<$ p $>_until, f_<$ p $>_holds, f_<$ p $>_holder
);
<%- endfor %>

wire f_to_<$ n $>_last = 1'b0<% for candidates in output.candidates %> || |(f_<$ candidates.name $>_moves & f_<$ candidates.name $>_last)<% endfor %>;
reg f_to_<$ n $>_sent_q;
reg [<$ output.width $>:0] f_to_<$ n $>_flit_q;

formal_port #(<$ output.vcs $>, <$ input_wait + 1 $>) f_to_<$ n $> (
    clk, rst, to_<$ n $>_send, f_to_<$ n $>_last, f_too_long[<$ inputs.len() + loop.index0 $>], \allocator.to_<$ n $>_switch_grant ,
    1'b0<% for candidates in output.candidates %> || f_<$ candidates.name $>_holds<% endfor %>, `TIME_BITS'd0<% for candidates in output.candidates %> | f_<$ candidates.name $>_holder<% endfor %>,
    f_to_<$ n $>_flits, f_to_<$ n $>_until
);

always @(posedge clk) begin
  f_to_<$ n $>_sent_q <= !rst && to_<$ n $>_send != 0;
<%- for candidates in output.candidates %>
  <%- for turn in candidates.turns %>
  if (f_<$ candidates.name $>_moves[<$ loop.index0 $>]) f_to_<$ n $>_flit_q <= {f_to_<$ n $>_last<% for front in turn.fronts %>, <$ front $><% endfor %>};
  <%- endfor %>
<%- endfor %>
end

// One cover for all VCs, since there may be no destination that takes some VC.
`OCCURS(<$ n $>_serves_a_flit, 1'b0<% for candidates in output.candidates %> || f_<$ candidates.name $>_served<% endfor %>)
`HOLDS(one_hot_<$ n $>_lanes, $onehot0({1'b0<% for candidates in output.candidates %>, f_<$ candidates.name $>_moves<% endfor %>}))
`HOLDS(in_order_<$ n $>_flit, !f_to_<$ n $>_sent_q || f_to_<$ n $>_flit_q ==
    <% if output.is_link %><$ n $>_link_o[<$ output.width $>:0]<% else %>{to_<$ n $>_idle, out_<$ n $>_flit}<% endif %>)
<%- endfor %>
