// SPDX-License-Identifier: MIT OR Apache-2.0
// Hands each line coverage counter to the shim. Verilator's own registry files every instance of
// every point under its path, which takes longer than a short run of a large network.
#include "verilated.h"
#include "verilated_cov.h"

void flitwise_cover(const uint32_t* count, const char* file, int line, int column, const char* kind);

// These are the variables of the one function in which Verilator uses the macro.
#undef VL_COVER_INSERT
#define VL_COVER_INSERT(...) \
  if (enable) flitwise_cover(count32p, filenamep, lineno, column, commentp)
