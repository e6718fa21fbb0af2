// SPDX-License-Identifier: MIT OR Apache-2.0
// Carries the network's reset into an endpoint's clock domain, and keeps the network's side of
// the crossing in reset until the far side has been. One cycle of `rst` is enough, however slow
// the far clock. The far domain's own reset never moves a FIFO's pointers.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_reset_crossing (
    input  wire clk,
    input  wire rst,
    output wire near_rst_o,  // for the FIFOs' ends on `clk`
    input  wire far_clk,
    input  wire far_rst,
    output wire flush_o,     // for their ends on `far_clk`
    output wire far_rst_o,   // `far_rst`, until `flush_o` is sure to be known after power-on
    output wire discard_o    // the endpoint has run, and is now in reset: nothing may wait for it
);

  // The timing constraints name it, so it must not be merged with another register of `rst`.
  (* keep = "true", dont_merge *)
  reg       pulse_q;
  reg [3:0] pending_q;
  reg [1:0] lasting_q;
  reg       has_run_q;

  (* async_reg = "true" *)
  reg near_meta_q, near_rst_q, flush_meta_q, flush_q;

  // The pulse covers for the time that `pending_q` takes to be set and seen, which is two paths.
  wire is_pending = pulse_q || pending_q[3];

  always @(posedge clk) begin
    pulse_q <= rst;
    {near_rst_q, near_meta_q} <= rst ? 2'b11 : {near_meta_q, is_pending};
  end

  // Set at once, and cleared only after the far clock has had time to act on it.
  always @(posedge far_clk or posedge pulse_q) begin
    if (pulse_q) pending_q <= 4'b1111;
    else pending_q <= pending_q << 1;
  end

  always @(posedge far_clk) begin
    {flush_q, flush_meta_q} <= {flush_meta_q, is_pending};
    lasting_q <= far_rst ? 2'b11 : lasting_q << 1;
    has_run_q <= !flush_q && (has_run_q || !far_rst_o);
  end

  assign near_rst_o = near_rst_q;
  assign flush_o    = flush_q;
  assign far_rst_o  = far_rst || lasting_q[1];
  assign discard_o  = far_rst && has_run_q;

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
