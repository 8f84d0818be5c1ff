// CRC-32 as zlib and PNG have it, 16 bytes at a step.

#include <array>
#include <cstddef>
#include <cstdint>

#include "tallymark/encoding.h"

namespace tallymark::internal {
namespace {

constexpr uint32_t kCrcPolynomial = 0xedb88320;  // with its bits reversed
constexpr size_t kCrcStep = 16;

// Entry [n][b] is the remainder of the byte b with n zero bytes after it. The remainder is linear,
// so the bytes of one step are looked up independently of each other.
constexpr auto kCrcTables = [] {
  std::array<std::array<uint32_t, 256>, kCrcStep> tables = {};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * kCrcPolynomial;
      table[byte] = crc;
    }
  }
  return tables;
}();

}  // namespace

uint32_t Checksum(std::string_view bytes) {
  uint32_t crc = ~uint32_t{0};
  for (; bytes.size() >= kCrcStep; bytes.remove_prefix(kCrcStep)) {
    uint32_t next = 0;
    // The first bytes come last, since only they must wait for the step before.
#pragma GCC unroll 16
    for (size_t zeros = 0; zeros < kCrcStep; ++zeros) {
      const size_t at = kCrcStep - 1 - zeros;
      const uint32_t carried = at < sizeof crc ? crc >> 8 * at : 0;
      next ^= kCrcTables[zeros][(static_cast<uint8_t>(bytes[at]) ^ carried) & 0xff];
    }
    crc = next;
  }
  for (const char byte : bytes)
    crc = crc >> 8 ^ kCrcTables[0][(static_cast<uint8_t>(byte) ^ crc) & 0xff];
  return ~crc;
}

}  // namespace tallymark::internal
