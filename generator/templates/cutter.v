  wire <$ n $>_piece_known, <$ n $>_cut<% if mechanisms.joins_pieces() %>, unused_<$ n $>_too_long<% endif %>;
  wire <$ input.width|bits $> <$ n $>_piece_header;

  <$ prefix $>_cutter #(.FLITS(<$ limit $>), .HEADER_WIDTH(<$ input.width $>)) <$ n $>_cutter (
      .clk       (clk),
      .rst       (rst),
      .taken_i   (<$ n $>_tvalid_i && <$ n $>_tready_o),
      .tlast_i   (<$ n $>_tlast_i),
      .known_i   (<$ known $>),
      .header_i  (<$ n $>_tdest_header),
      .known_o   (<$ n $>_piece_known),
      .header_o  (<$ n $>_piece_header),
      .cut_o     (<$ n $>_cut),
      .too_long_o(<% if mechanisms.joins_pieces() %>unused_<$ n $>_too_long<% else %><$ n $>_too_long_o<% endif %>)
  );
