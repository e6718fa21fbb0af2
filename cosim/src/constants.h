// SPDX-License-Identifier: MIT OR Apache-2.0
// Verilator 5.006 writes past the end of a wide constant whose highest words are zero, as a router's
// table can be. These take the place of its functions for the highest part of one.
#ifndef VL_CONSTHI_W_1X
static inline void flitwise_high_words(int bits, int lsb, EData* words, std::initializer_list<EData> high) {
  EData* end = std::reverse_copy(high.begin(), high.end(), words + VL_WORDS_I(lsb));
  std::fill(end, words + VL_WORDS_I(bits), 0);
}
#define VL_CONSTHI_W_1X(bits, lsb, words, ...) flitwise_high_words(bits, lsb, words, {__VA_ARGS__})
#define VL_CONSTHI_W_2X VL_CONSTHI_W_1X
#define VL_CONSTHI_W_3X VL_CONSTHI_W_1X
#define VL_CONSTHI_W_4X VL_CONSTHI_W_1X
#define VL_CONSTHI_W_5X VL_CONSTHI_W_1X
#define VL_CONSTHI_W_6X VL_CONSTHI_W_1X
#define VL_CONSTHI_W_7X VL_CONSTHI_W_1X
#define VL_CONSTHI_W_8X VL_CONSTHI_W_1X
#endif
