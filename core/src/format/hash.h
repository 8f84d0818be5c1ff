#ifndef TALLYMARK_FORMAT_HASH_H_
#define TALLYMARK_FORMAT_HASH_H_

// The hashes that reach stored states, as docs/reference/format.md specifies them. They are the
// same in every run and release, which absl::Hash is not.

#include <cstdint>
#include <string_view>

namespace tallymark::internal {

// What SplitMix64 gives first from this seed.
constexpr uint64_t Scrambled(uint64_t x) {
  x += 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr uint64_t Fnv1a(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
  return hash;
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_FORMAT_HASH_H_
