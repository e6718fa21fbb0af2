// SPDX-License-Identifier: MIT OR Apache-2.0
// One block in each size that the network has. Open inputs are free. This is a template.
module formal_block (
    input wire clk,
    input wire rst
);

  formal_power_on power_on (rst);
<% for parameters in sizes %>
  <$ module $> #(<$ parameters|join(", ") $>) size_<$ loop.index0 $> (.clk<% if has_reset %>, .rst<% endif %>);
<%- endfor %>

endmodule
