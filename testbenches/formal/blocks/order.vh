// SPDX-License-Identifier: MIT OR Apache-2.0
// From a place in the order of the slot counters to its slot, and back again.
localparam F_BITS = $clog2(DEPTH);
localparam F_SHIFTS = DEPTH == 1 << F_BITS && F_BITS >= 2 && F_BITS <= 6;
localparam F_TAP = F_BITS == 5 ? 2 : F_BITS - 2;

function automatic integer f_after(input integer slot);
  f_after = slot * 2 % DEPTH + ((slot / (DEPTH / 2) ^ slot >> F_TAP ^ slot % (DEPTH / 2) == 0) & 1);
endfunction

function automatic [6*64-1:0] f_table(input integer is_by_slot);
  integer slot, place;

  f_table = 0;
  slot    = 0;
  for (place = 0; place < DEPTH && F_SHIFTS; place++) begin
    f_table = f_table | (is_by_slot ? 384'(place) << 6 * slot : 384'(slot) << 6 * place);
    slot    = f_after(slot);
  end
endfunction

localparam [6*64-1:0] F_SLOTS = f_table(0), F_PLACES = f_table(1);

function automatic [`COUNT-1:0] f_look_up(input [6*64-1:0] entries, input [`COUNT-1:0] index);
  f_look_up = index;
  for (integer n = 0; n < DEPTH && F_SHIFTS; n++) if (index == n) f_look_up = entries[6*n+:6];
endfunction
