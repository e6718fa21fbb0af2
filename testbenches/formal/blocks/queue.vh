// SPDX-License-Identifier: MIT OR Apache-2.0
// What both kinds of queue are told by the properties of their front buffer.
wire [VCS*(2*`COUNT+1+WIDTH)-1:0] f_view;
wire [VCS*`COUNT-1:0] f_count, f_ahead;
wire [       VCS-1:0] f_follows;
wire [ VCS*WIDTH-1:0] f_word;

assign {f_count, f_ahead, f_follows, f_word} = f_view;
