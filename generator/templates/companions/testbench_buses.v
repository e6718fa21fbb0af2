  localparam D = <$ network.buses().width $>;

  // What a target has at an address, and what is written there.
  function [D-1:0] word_at(input [31:0] address);
    word_at = {D / 32{scramble(address)}};
  endfunction

  // The byte strobes of that write.
  function [D/8-1:0] strobes_at(input [31:0] address);
    reg [31:0] bits;
    begin
      bits       = scramble(~address);
      strobes_at = bits[D/8-1:0];
    end
  endfunction
<%- for initiator in initiators %>
<%- let (p, protocol) = self.bus(initiator.id) %>
<%- let b = "bus_{}"|format(initiator.id) %>

  integer <$ b $>_step = 0;  // even for a write, and odd for a read
  reg <$ b $>_taken = 1'b0;
  wire <$ b $>_reads = <$ b $>_step[0];
  wire <$ b $>_asks = !rst && <$ b $>_step < <$ 2 * initiator.addresses.len() $>;
  wire [32:0] <$ b $>_place =  // whether it is mapped, and the address
  <%- for (address, is_mapped) in initiator.addresses %>
      <$ b $>_step / 2 == <$ loop.index0 $> ? {1'b<$ u8::from(**is_mapped) $>, 32'h<$ address|hex $>} :
  <%- endfor %> 33'd0;
  wire [31:0] <$ b $>_address = <$ b $>_place[31:0];
  <%- if protocol == Protocol::Axi4Lite %>
  wire <$ b $>_takes = (<$ p $>_awvalid && <$ p $>_awready) || (<$ p $>_arvalid && <$ p $>_arready);
  wire <$ b $>_replies = <$ b $>_reads ? <$ p $>_rvalid : <$ p $>_bvalid;
  wire <$ b $>_is_right = (<$ b $>_reads ? <$ p $>_rresp : <$ p $>_bresp) === {2{!<$ b $>_place[32]}};
  wire [D-1:0] <$ b $>_data = <$ p $>_rdata;

  assign {<$ p $>_awvalid, <$ p $>_wvalid} = {2{<$ b $>_asks && !<$ b $>_taken && !<$ b $>_reads}};
  assign <$ p $>_arvalid = <$ b $>_asks && !<$ b $>_taken && <$ b $>_reads;
  assign {<$ p $>_awaddr, <$ p $>_araddr} = {2{<$ b $>_address}};
  assign {<$ p $>_wdata, <$ p $>_wstrb} = {word_at(<$ b $>_address), strobes_at(<$ b $>_address)};
  assign {<$ p $>_awprot, <$ p $>_arprot, <$ p $>_bready, <$ p $>_rready} = 8'b11;
  <%- else %>
  wire <$ b $>_takes = <% if protocol == Protocol::Wishbone %>1'b0<% else %><$ p $>_stb && !<$ p $>_stall<% endif %>;
  wire <$ b $>_replies = <$ p $>_ack || <$ p $>_err;
  wire <$ b $>_is_right = <$ p $>_ack === <$ b $>_place[32];
  wire [D-1:0] <$ b $>_data = <$ p $>_dat_r;

  assign {<$ p $>_cyc, <$ p $>_stb, <$ p $>_we} = {<$ b $>_asks, <$ b $>_asks && !<$ b $>_taken, !<$ b $>_reads};
  assign {<$ p $>_adr, <$ p $>_dat_w, <$ p $>_sel} = {<$ b $>_address, word_at(<$ b $>_address), strobes_at(<$ b $>_address)};
  <%- endif %>

  always @(posedge clk) begin
    if (<$ b $>_takes) <$ b $>_taken <= 1'b1;
    if (<$ b $>_replies) begin
      if (!<$ b $>_is_right) fail("a wrong status", <$ initiator.id $>);
      if (<$ b $>_reads && <$ b $>_place[32] && <$ b $>_data !== word_at(<$ b $>_address)) fail("a wrong word was read", <$ initiator.id $>);
      <$ b $>_taken <= 1'b0;
      <$ b $>_step  <= <$ b $>_step + 1;
      replies = replies + 1;
      quiet   = 0;
    end
  end
<%- endfor %>
<%- for target in targets %>
<%- let (p, protocol) = self.bus(target.id) %>
<%- let b = "bus_{}"|format(target.id) %>

  reg [1:0] <$ b $>_replies = 2'b00;  // to a write, and to a read
  reg [D-1:0] <$ b $>_data;
  <%- if protocol == Protocol::Axi4Lite %>
  wire <$ b $>_writes = <$ p $>_awvalid && <$ p $>_wvalid, <$ b $>_reads = <$ p $>_arvalid;
  wire [31:0] <$ b $>_address = <$ b $>_writes ? <$ p $>_awaddr : <$ p $>_araddr;
  wire [D+D/8-1:0] <$ b $>_written = {<$ p $>_wdata, <$ p $>_wstrb};

  assign {<$ p $>_awready, <$ p $>_wready, <$ p $>_arready} = {<$ b $>_writes, <$ b $>_writes, 1'b1};
  assign {<$ p $>_bvalid, <$ p $>_rvalid, <$ p $>_bresp, <$ p $>_rresp, <$ p $>_rdata} = {<$ b $>_replies, 4'd0, <$ b $>_data};
  <%- else %>
  wire <$ b $>_takes = <$ p $>_cyc && <$ p $>_stb<% if protocol == Protocol::Wishbone %> && !<$ p $>_ack<% endif %>;
  wire <$ b $>_writes = <$ b $>_takes && <$ p $>_we, <$ b $>_reads = <$ b $>_takes && !<$ p $>_we;
  wire [31:0] <$ b $>_address = <$ p $>_adr;
  wire [D+D/8-1:0] <$ b $>_written = {<$ p $>_dat_w, <$ p $>_sel};

  assign {<$ p $>_ack, <$ p $>_err, <$ p $>_dat_r} = {|<$ b $>_replies, 1'b0, <$ b $>_data};
    <%- if protocol == Protocol::WishbonePipelined %>
  assign <$ p $>_stall = 1'b0;
    <%- endif %>
  <%- endif %>

  always @(posedge clk) begin
    <$ b $>_replies <= {<$ b $>_writes, <$ b $>_reads};
    <$ b $>_data    <= word_at(<$ b $>_address);
    if ((<$ b $>_writes || <$ b $>_reads) && <$ b $>_address - 32'h<$ target.first|hex $> >= 32'h<$ target.size()|hex $>)
      fail("an address of another target", <$ target.id $>);
    if (<$ b $>_writes && <$ b $>_written !== {word_at(<$ b $>_address), strobes_at(<$ b $>_address)})
      fail("a wrong word was written", <$ target.id $>);
  end
<%- endfor -%>
