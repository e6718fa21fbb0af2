<%- for local in locals %>
<%- let Local { name: n, sends, receives } = local %>
  <%- if sends %>,
    input  wire <$ id_width|bits $> <$ n $>_id_i,
    input  wire <$ n $>_tvalid_i,
    output wire <$ n $>_tready_o,
    input  wire <$ n $>_tlast_i,
    input  wire <$ data_width|bits $> <$ n $>_tdata_i,
    input  wire <$ dest_width|bits $> <$ n $>_tdest_i,
    <%- if let Some(width) = path_width %>
    input  wire <$ width|bits $> <$ n $>_path_i,
    <%- endif %>
    <%- if is_restricted %>
    input  wire <$ n $>_allowed_i,
    <%- endif %>
    output wire <$ n $>_bad_dest_o
  <%- endif %>
  <%- if receives %>,
    output wire <$ n $>_tvalid_o,
    input  wire <$ n $>_tready_i,
    output wire <$ n $>_tlast_o,
    output wire <$ data_width|bits $> <$ n $>_tdata_o,
    output wire <$ id_width|bits $> <$ n $>_tid_o
  <%- endif %>
<%- endfor %>
