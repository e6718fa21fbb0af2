// SPDX-License-Identifier: MIT OR Apache-2.0
// How properties are written. A name starts with the property that it is a part of.
// Nothing is said of the first cycle, in which `rst` is high and registers hold anything.

// Must hold in every cycle.
`define HOLDS(name, rule) formal_assert name (rule);
// What a block needs of its neighbours: assumed in its own proof, and asserted in a router's.
`define GIVEN(name, rule) formal_given #(ALONE) name (rule);
// What a router needs of the world outside it.
`define LEGAL(rule) always @* assume (rule);
// A fact about a block's registers, which makes the properties inductive.
`define LEMMA(rule) always @* if (!$initstate) assert (rule);
// Must be reachable in the block's own proof.
`define OCCURS(name, event) formal_cover #(ALONE) name (!rst && (event));

// Any count of flits, and any number of cycles.
`define COUNT 12
`define TIME [`TIME_BITS-1:0]

// The slot at a place of a buffer, and back again. These need order.vh.
`define SLOT(place) f_look_up(F_SLOTS, place)
`define PLACE(slot) f_look_up(F_PLACES, slot)
`define WRAP(place) ((place) >= DEPTH ? (place) - DEPTH : (place))
