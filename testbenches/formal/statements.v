// SPDX-License-Identifier: MIT OR Apache-2.0
// The statements behind the macros. As instances they have names, even inside a loop.
module formal_assert (input wire rule_i);
  always @* if (!$initstate) holds : assert (rule_i);
endmodule

module formal_given #(parameter ALONE = 0) (input wire rule_i);
  always @* begin
    if (ALONE) assume ($initstate || rule_i);
    else if (!$initstate) holds : assert (rule_i);
  end
endmodule

module formal_cover #(parameter ALONE = 0) (input wire event_i);
  always @* if (ALONE) occurs : cover (event_i);
endmodule

// Once in each proof. Later resets may come at any time.
module formal_power_on (input wire rst);
  always @* assume (rst || !$initstate);
endmodule
