// SPDX-License-Identifier: MIT OR Apache-2.0
// A sieve that eight cores share. They write neighbouring bytes at the same time, so the result
// is right only if every byte strobe is honoured.
#include <stdint.h>

#include "noc.h"

enum { CORES = NOC_INITIATORS };

static volatile uint8_t is_composite[LIMIT];
static volatile uint8_t is_done[CORES];

static void print(const char *text) {
  while (*text != '\0') *(volatile uint32_t *)NOC_BASE_UART = *text++;
}

static void print_number(uint32_t number) {
  char digit[] = {'0' + number % 10, '\0'};
  if (number >= 10) print_number(number / 10);
  print(digit);
}

void run(uint32_t core) {
  // Each core crosses out the multiples of every eighth odd number, and the first those of 2 too.
  for (uint32_t n = 4; core == 0 && n < LIMIT; n += 2) is_composite[n] = 1;
  for (uint32_t factor = 3 + 2 * core; factor * factor < LIMIT; factor += 2 * CORES) {
    for (uint32_t n = factor * factor; n < LIMIT; n += factor) is_composite[n] = 1;
  }
  is_done[core] = 1;
  if (core != 0) return;

  for (uint32_t other = 0; other < CORES; other++) {
    while (!is_done[other]) continue;
  }
  uint32_t count = 0, sum = 0;
  for (uint32_t n = 2; n < LIMIT; n++) {
    if (!is_composite[n]) count++, sum += n;
  }
  print_number(count);
  print(" primes, sum ");
  print_number(sum);
  print("\n");
}
