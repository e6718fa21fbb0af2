<$ inner $>
<%- let (b, to) = (&stem, &inner.inward) %>
<%- let (width, id_width) = (network.payload_width(), network.id_width()) %>
<%- let (bus_width, data_width, is_target) = (network.buses().width, network.data_width(), settings.is_target()) %>
<%- if let Some(from) = inner.outward %>
  wire <$ b $>_valid, <$ b $>_ready, <$ b $>_write, <$ b $>_reply;
  wire [31:0] <$ b $>_address;
  wire [2:0] <$ b $>_prot;
  wire [1:0] <$ b $>_reply_status;
  wire <$ (bus_width / 8)|bits $> <$ b $>_strobes;
  wire <$ bus_width|bits $> <$ b $>_data, <$ b $>_reply_data;
<%- if width > data_width %>
  wire unused_<$ b $> = &<$ from.payload $>;

  assign <$ to.payload $>[<$ width - 1 $>:<$ data_width $>] = <$ width - data_width $>'d0;
<%- endif %>
<%- if is_target %>
  wire <$ b $>_owes;

  <$ port $> (
      .clk(<$ domain.clock $>),
      .rst(<$ domain.held $>),
  <%- for (name, wire) in joins %>
      .<$ name $>(<$ wire $>),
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
<%- else %>
  wire <$ b $>_abort, <$ b $>_mapped, <$ b $>_reply_write<% if settings.protocol == Protocol::Wishbone %>, unused_<$ b $>_stall<% endif %>;
  wire <$ id_width|bits $> <$ b $>_target;

  <$ port $> (
      .clk(<$ domain.clock $>),
      .rst(<$ domain.held $>),
  <%- for (name, wire) in joins %>
      .<$ name $>(<$ wire $>),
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
  <%- if let Some(map) = map %>

  <$ map $> (
      .address_i(<$ b $>_address),
      .mapped_o (<$ b $>_mapped),
      .target_o (<$ b $>_target)
  );
  <%- endif %>
<%- endif %>

  <$ bridge $> (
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
      .mapped_i(<$ b $>_mapped<% if let Some(reach) = reach %> && <$ reach $>[<$ b $>_target]<% endif %>),
      .target_i(<$ b $>_target),
      .reply_o(<$ b $>_reply),
      .reply_write_o(<$ b $>_reply_write),
      .reply_status_o(<$ b $>_reply_status),
      .reply_data_o(<$ b $>_reply_data),
<%- endif %>
      .tvalid_o(<$ to.valid $>),
      .tready_i(<$ to.ready $>),
      .tlast_o(<$ to.last $>),
      .tdata_o(<$ to.payload $>[0+:<$ data_width $>]),
      .tdest_o(<$ to.id $>),
      .tvalid_i(<$ from.valid $>),
      .tready_o(<$ from.ready $>),
      .tlast_i(<$ from.last $>),
      .tdata_i(<$ from.payload $>[0+:<$ data_width $>]),
      .tid_i(<$ from.id $>)
  );
<%- endif %>
