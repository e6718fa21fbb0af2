// SPDX-License-Identifier: MIT OR Apache-2.0
// The state of some candidate VCs of an output. It grants the lowest free one to the input VC that its
// arbiter has chosen. If that accepts, it owns the VC from the next cycle to its tail.
`default_nettype none
/* verilator lint_off TIMESCALEMOD */
module flitwise_output_vcs #(
    parameter INPUT_VCS = 4,
    parameter VCS       = 2
) (
    input  wire                     clk,
    input  wire                     rst,
    input  wire [    INPUT_VCS-1:0] filled_i,        // the input VC has a front flit
    input  wire [    INPUT_VCS-1:0] coming_i,        // the same, or it will in the next cycle
    input  wire [    INPUT_VCS-1:0] last_i,
    input  wire [    INPUT_VCS-1:0] input_grant_i,   // the input VC has its input of the switch
    input  wire [          VCS-1:0] output_grant_i,  // the VC has the output of the switch
    input  wire [          VCS-1:0] credit_i,
    input  wire [          VCS-1:0] room_i,          // the VC may take a head
    input  wire [    INPUT_VCS-1:0] winner_i,        // one-hot, or zero
    output wire [    INPUT_VCS-1:0] grant_o,
    output wire [          VCS-1:0] free_o,
    output wire                     ample_o,         // two or more are free
    input  wire                     accept_i,
    output wire [VCS*INPUT_VCS-1:0] owners_o,
    output reg  [    INPUT_VCS-1:0] owning_o,        // the input VC owns one of the VCs
    output reg  [    INPUT_VCS-1:0] connect_o,       // the one that the crossbar should pass
    output reg  [    INPUT_VCS-1:0] offer_o,         // it sends if it has its input of the switch
    output wire [          VCS-1:0] send_o,
    output wire [          VCS-1:0] hold_o,          // the VC keeps the output for the next cycle
    output wire [          VCS-1:0] wanted_o,        // the VC, if it sends nothing, has a flit next cycle
    output wire [          VCS-1:0] idle_o           // the last flit sent ended its packet
);

  wire [      VCS-1:0] first_free;
  wire [      VCS-1:0] may_send = output_grant_i & credit_i;
  reg  [INPUT_VCS-1:0] owner;
  integer i;

  flitwise_lowest #(.N(VCS)) first_vc (.bits_i(free_o), .lowest_o(first_free));

  assign grant_o = winner_i & {INPUT_VCS{|free_o}};
  assign ample_o = |(free_o & ~first_free);

  always @* begin
    {owning_o, connect_o, offer_o} = 0;
    for (i = 0; i < VCS; i = i + 1) begin
      owner     = owners_o[i*INPUT_VCS+:INPUT_VCS];
      owning_o  = owning_o | owner;
      connect_o = connect_o | (owner & {INPUT_VCS{output_grant_i[i]}});
      offer_o   = offer_o | (owner & filled_i & {INPUT_VCS{may_send[i]}});
    end
  end

  genvar v;
  generate
    for (v = 0; v < VCS; v = v + 1) begin : vc
      reg [INPUT_VCS-1:0] owner_q;  // one-hot, or zero
      reg                 owned_q, idle_q;

      wire owner_last = |(last_i & owner_q);
      wire tail       = send_o[v] && owner_last;
      wire given      = first_free[v] && accept_i;

      assign owners_o[v*INPUT_VCS+:INPUT_VCS] = owner_q;

      assign free_o[v]   = !owned_q && room_i[v];
      assign send_o[v]   = may_send[v] && |(owner_q & filled_i & input_grant_i);
      assign hold_o[v]   = may_send[v] && |(owner_q & filled_i) && !tail;
      assign wanted_o[v] = |(owner_q & coming_i) || given;
      assign idle_o[v]   = idle_q;

      always @(posedge clk) begin
        if (rst || tail) {owned_q, owner_q} <= 0;
        else if (given) {owned_q, owner_q} <= {1'b1, winner_i};

        if (rst) idle_q <= 1'b1;
        else if (send_o[v]) idle_q <= owner_last;
      end
    end
  endgenerate

endmodule
/* verilator lint_on TIMESCALEMOD */
`default_nettype wire
