/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* One section from address 0, so that the memory's first contents are all of the program's. */
SECTIONS {
  .all 0 : { *(.text.start) *(.text* .rodata* .srodata* .data* .sdata* .bss* .sbss*) . = ALIGN(4); }
}
