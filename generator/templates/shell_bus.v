<%- let b = "bus_{}"|format(bus.id) %>
<%- let domain = &bus.domain %>
<%- let (bus_width, data_width, is_target) = (network.buses().width, network.data_width(), bus.bridge.is_target()) -%>
<%- let (to, from) = (bus.sends, bus.receives) -%>
  <$ "  " $>// ---- <$ bus.name $>: <$ bus.bridge.protocol.title() $> <% if is_target %>target<% else %>initiator<% endif %>

  wire <$ b $>_valid, <$ b $>_ready, <$ b $>_write, <$ b $>_reply;
  wire [31:0] <$ b $>_address;
  wire [2:0] <$ b $>_prot;
  wire [1:0] <$ b $>_reply_status;
  wire <$ (bus_width / 8)|bits $> <$ b $>_strobes;
  wire <$ bus_width|bits $> <$ b $>_data, <$ b $>_reply_data;
<%- if width > data_width %>
  wire unused_<$ b $> = &out_<$ from $>_payload;

  assign in_<$ to $>_payload[<$ width - 1 $>:<$ data_width $>] = <$ width - data_width $>'d0;
<%- endif %>
<%- if let Some(addresses) = bus.bridge.addresses %>
  wire <$ b $>_owes;

  <$ prefix $>_<$ bus.bridge.protocol.stem() $>_target #(.BUS_WIDTH(<$ bus_width $>)) <$ b $>_port (
      .clk(<$ domain.clock $>),
      .rst(<$ domain.held $>),
  <%- for (port, wire) in bus.joins %>
      .<$ port $>(<$ wire $>),
  <%- endfor %>
      .valid_i(<$ b $>_valid),
      .ready_o(<$ b $>_ready),
      .write_i(<$ b $>_write),
      .address_i(<$ b $>_address),
      .prot_i(<$ b $>_prot),
      .strobes_i(<$ b $>_strobes),
      .data_i(<$ b $>_data),
      .owes_i(<$ b $>_owes),
      .reply_o(<$ b $>_reply),
      .reply_status_o(<$ b $>_reply_status),
      .reply_data_o(<$ b $>_reply_data)
  );

  <$ prefix $>_target_bridge #(
      .BASE(32'h<$ addresses.start()|hex $>),
<%- else %>
  wire <$ b $>_abort, <$ b $>_mapped, <$ b $>_reply_write<% if bus.bridge.protocol == Protocol::Wishbone %>, unused_<$ b $>_stall<% endif %>;
  wire <$ id_width|bits $> <$ b $>_target;

  <$ prefix $>_<$ bus.bridge.protocol.stem() $>_initiator #(.BUS_WIDTH(<$ bus_width $>), .OUTSTANDING(<$ bus.bridge.outstanding $>)) <$ b $>_port (
      .clk(<$ domain.clock $>),
      .rst(<$ domain.held $>),
  <%- for (port, wire) in bus.joins %>
      .<$ port $>(<$ wire $>),
  <%- endfor %>
      .abort_o(<$ b $>_abort),
      .valid_o(<$ b $>_valid),
      .ready_i(<$ b $>_ready),
      .write_o(<$ b $>_write),
      .address_o(<$ b $>_address),
      .prot_o(<$ b $>_prot),
      .strobes_o(<$ b $>_strobes),
      .data_o(<$ b $>_data),
      .reply_i(<$ b $>_reply),
      .reply_write_i(<$ b $>_reply_write),
      .reply_status_i(<$ b $>_reply_status),
      .reply_data_i(<$ b $>_reply_data)
  );

  <$ prefix $>_address_map <$ b $>_map (
      .address_i(<$ b $>_address),
      .mapped_o (<$ b $>_mapped),
      .target_o (<$ b $>_target)
  );

  <$ prefix $>_initiator_bridge #(
<%- endif %>
      .WIDTH(<$ data_width $>), .ID_WIDTH(<$ id_width $>), .BUS_WIDTH(<$ bus_width $>), .ADDRESS_BITS(<$ network.buses().address_bits $>), .OUTSTANDING(<$ bus.most_requests() $>)
  ) <$ b $>_bridge (
      .clk(<$ domain.clock $>),
      .rst(<$ domain.flush $>),
<%- if is_target %>
      .bus_rst_i(<$ domain.reset $>),
      .discard_i(<$ domain.discard $>),
      .valid_o(<$ b $>_valid),
      .ready_i(<$ b $>_ready),
      .write_o(<$ b $>_write),
      .address_o(<$ b $>_address),
      .prot_o(<$ b $>_prot),
      .strobes_o(<$ b $>_strobes),
      .data_o(<$ b $>_data),
      .owes_o(<$ b $>_owes),
      .reply_i(<$ b $>_reply),
      .reply_status_i(<$ b $>_reply_status),
      .reply_data_i(<$ b $>_reply_data),
<%- else %>
      .abort_i(<$ b $>_abort),
      .valid_i(<$ b $>_valid),
      .ready_o(<$ b $>_ready),
      .write_i(<$ b $>_write),
      .address_i(<$ b $>_address),
      .prot_i(<$ b $>_prot),
      .strobes_i(<$ b $>_strobes),
      .data_i(<$ b $>_data),
      .mapped_i(<$ b $>_mapped<% if let Some(reach) = bus.reach %> && <$ reach $>[<$ b $>_target]<% endif %>),
      .target_i(<$ b $>_target),
      .reply_o(<$ b $>_reply),
      .reply_write_o(<$ b $>_reply_write),
      .reply_status_o(<$ b $>_reply_status),
      .reply_data_o(<$ b $>_reply_data),
<%- endif %>
      .tvalid_o(in_<$ to $>_valid),
      .tready_i(in_<$ to $>_ready),
      .tlast_o(in_<$ to $>_last),
      .tdata_o(in_<$ to $>_payload[0+:<$ data_width $>]),
      .tdest_o(in_<$ to $>_id),
      .tvalid_i(out_<$ from $>_valid),
      .tready_o(out_<$ from $>_ready),
      .tlast_i(out_<$ from $>_last),
      .tdata_i(out_<$ from $>_payload[0+:<$ data_width $>]),
      .tid_i(out_<$ from $>_id)
  );
