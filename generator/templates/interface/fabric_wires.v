  wire <$ streams|bits $> fabric_s_axis_tvalid, fabric_s_axis_tready, fabric_s_axis_tlast, fabric_bad_dest;
  wire <$ streams|bits $> fabric_m_axis_tvalid, fabric_m_axis_tready, fabric_m_axis_tlast;
  wire <$ (streams * width)|bits $> fabric_s_axis_tdata, fabric_m_axis_tdata;
  wire <$ (streams * dest_width)|bits $> fabric_s_axis_tdest;
  wire <$ (streams * id_width)|bits $> fabric_m_axis_tid;
