#ifndef TALLYMARK_FORMAT_VARINT_H_
#define TALLYMARK_FORMAT_VARINT_H_

// The format's unsigned integers without bounds checks, for bytes that this process writes itself.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tallymark::internal {

inline constexpr size_t kMaxVarintSize = 10;

// Returns the end of what it wrote.
inline char* PutVarint(uint64_t value, char* at) {
  for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
  *at++ = static_cast<char>(value);
  return at;
}

inline uint64_t TakeVarint(const char*& at) {
  uint64_t byte = static_cast<uint8_t>(*at++);
  if (byte < 0x80) [[likely]]
    return byte;
  uint64_t value = byte & 0x7f;
  for (int shift = 7; byte >= 0x80; shift += 7) {
    byte = static_cast<uint8_t>(*at++);
    value |= (byte & 0x7f) << shift;
  }
  return value;
}

// These two are for values whose length is hard to predict, such as the gaps between exact scores.
// They move up to eight bytes as one word, without a branch on the length.

inline constexpr bool kWordsAreVarintOrder = std::endian::native == std::endian::little;
inline constexpr uint64_t kVarintMoreBits = 0x8080808080808080;

// There must be room for kMaxVarintSize bytes.
[[gnu::always_inline]] inline char* PutVarintAsWord(uint64_t value, char* at) {
  if (!kWordsAreVarintOrder || value < 0x80 || value >> 56 != 0) return PutVarint(value, at);
  uint64_t word = (value & 0xfffffff) | (value >> 28) << 32;
  word = (word & 0x00003fff00003fff) | (word & 0x0fffc0000fffc000) << 2;
  word = (word & 0x007f007f007f007f) | (word & 0x3f803f803f803f80) << 1;
  const int last_byte = (63 - std::countl_zero(word)) / 8;
  word |= kVarintMoreBits >> (64 - 8 * last_byte);
  std::memcpy(at, &word, sizeof(word));
  return at + last_byte + 1;
}

// It reads nothing from `end` on.
[[gnu::always_inline]] inline uint64_t TakeVarintAsWord(const char*& at, const char* end) {
  if (!kWordsAreVarintOrder || static_cast<uint8_t>(*at) < 0x80 || end - at < 8)
    return TakeVarint(at);
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof(word));
  const uint64_t ends = ~word & kVarintMoreBits;
  if (ends == 0) return TakeVarint(at);
  at += std::countr_zero(ends) / 8 + 1;
  word &= ends ^ (ends - 1);
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  return (word & 0xfffffff) | (word >> 32) << 28;
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_FORMAT_VARINT_H_
