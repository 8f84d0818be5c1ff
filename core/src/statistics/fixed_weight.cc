#include "tallymark/internal/fixed_weight.h"

#include <array>
#include <string_view>

#include "exact/double_bits.h"

namespace tallymark::internal {
namespace {

constexpr size_t kHalfBytes = 16;

}  // namespace

FixedWeight FixedWeight::From(double weight, bool& rounded) {
  const Scaled scaled = Unpack(weight);
  const absl::uint128 integer = static_cast<uint64_t>(scaled.integer);
  const int point = -scaled.exponent;  // positive, since weight < 2^52
  rounded = false;
  if (point < kFractionBits) return {integer >> point, integer << (kFractionBits - point)};
  const int dropped = std::min(point - kFractionBits, 64);
  const absl::uint128 kept = integer >> dropped;
  rounded = (kept << dropped) != integer;
  return {0, kept + (rounded ? 1 : 0)};
}

double FixedWeight::Approximate() const {
  // Word by word, because a conversion from 128 bits differs between builds.
  const auto value = [](absl::uint128 x) {
    return static_cast<double>(absl::Uint128High64(x)) * 0x1p64 +
           static_cast<double>(absl::Uint128Low64(x));
  };
  return value(whole) + value(fraction) * 0x1p-128;
}

void FixedWeight::Encode(Encoder& out) const {
  if (fraction == 0 && (whole >> 63) == 0) return out.Unsigned(2 * absl::Uint128Low64(whole));
  std::array<char, 2 * kHalfBytes> room;
  for (size_t place = 0; place < kHalfBytes; ++place) {
    room[place] = static_cast<char>(fraction >> static_cast<int>(8 * place));
    room[kHalfBytes + place] = static_cast<char>(whole >> static_cast<int>(8 * place));
  }
  const std::string_view digits(room.data(), room.size());
  const size_t first = digits.find_first_not_of('\0');
  out.Unsigned(2 * first + 1);
  out.Bytes(digits.substr(first, digits.find_last_not_of('\0') + 1 - first));
}

FixedWeight FixedWeight::Decode(Decoder& in) {
  const uint64_t head = in.Unsigned();
  if (head % 2 == 0) return {head / 2, 0};
  FixedWeight weight;
  uint64_t place = head / 2;
  const std::string_view digits = in.Bytes();
  // The top byte stays free, so that adding two weights cannot wrap around.
  if (place + digits.size() >= 2 * kHalfBytes) {
    in.Fail("a bin's weight is out of range");
    return weight;
  }
  for (const char digit : digits) {
    (place < kHalfBytes ? weight.fraction : weight.whole) |=
        absl::uint128(static_cast<uint8_t>(digit)) << static_cast<int>(8 * (place % kHalfBytes));
    ++place;
  }
  return weight;
}

}  // namespace tallymark::internal
