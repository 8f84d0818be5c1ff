#ifndef TALLYMARK_FORMAT_VARINT_H_
#define TALLYMARK_FORMAT_VARINT_H_

// The format's unsigned integers without bounds checks, for bytes that this process writes itself.

#include <cstddef>
#include <cstdint>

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

}  // namespace tallymark::internal

#endif  // TALLYMARK_FORMAT_VARINT_H_
