// SPDX-License-Identifier: MIT OR Apache-2.0
// What both kinds of buffer have.
localparam F_WORD = WIDTH + TAIL_BITS + (EXITS > 1 ? $clog2(EXITS) : 1);

wire [VCS*`COUNT-1:0] f_count, f_ahead;
wire [       VCS-1:0] f_follows;
wire [VCS*F_WORD-1:0] f_word;

formal_buffer #(ALONE, VCS, WIDTH, EXITS, TAIL_BITS) f_buffer (
    clk, rst, f_depth, valid_i, last_i, exit_i, flit_i, credit_o, request_o, last_o, flit_o, turn_i, pop_i,
    f_count, f_follows, f_ahead, f_word
);
