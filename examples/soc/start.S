/* SPDX-License-Identifier: MIT OR Apache-2.0 */
/* Every core starts here. Core n has its stack 256 * n bytes below the end of the memory. */
#include "noc.h"

  .section .text.start
  .globl _start
_start:
  li   a0, NOC_BASE_RAM + NOC_SIZE_RAM
  sub  a0, a0, sp
  srli a0, a0, 8
  call run
  ebreak
