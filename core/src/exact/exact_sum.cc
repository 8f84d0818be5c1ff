#include "tallymark/exact_sum.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "exact/double_bits.h"
#include "exact/dyadic.h"

namespace tallymark {
namespace {

// A sum of products of three doubles lies well within 2^-4096 to 2^4096.
constexpr int64_t kByteLimit = 512;

uint64_t SignLimb(uint64_t limb) { return static_cast<uint64_t>(static_cast<int64_t>(limb) >> 63); }

}  // namespace

void ExactSum::Add(double term) {
  if (internal::IsFinite(term)) {
    const internal::Scaled scaled = internal::Unpack(term);
    AddScaled(scaled.integer, scaled.exponent);
    return;
  }
  const bool negative = (internal::Bits(term) & internal::kSignBit) != 0;
  if (!negative || internal::IsNan(term)) ++plus_infinities_;
  if (negative || internal::IsNan(term)) ++minus_infinities_;
}

void ExactSum::AddScaled(absl::int128 integer, int exponent) {
  if (integer == 0) return;
  const int shift = exponent & 63;
  const uint64_t low = absl::Int128Low64(integer);
  const auto high = static_cast<uint64_t>(absl::Int128High64(integer));
  // The second shift is split in two, because a shift by 64 is undefined.
  const std::array<uint64_t, 3> limbs = {low << shift, high << shift | low >> 1 >> (63 - shift),
                                         SignLimb(high) << shift | high >> 1 >> (63 - shift)};
  AddLimbs(limbs.data(), limbs.size(), exponent >> 6, /*subtract=*/false);
}

void ExactSum::Merge(const ExactSum& other) {
  if (this == &other) return Merge(ExactSum(other));
  AddLimbs(other.limbs_.data(), static_cast<int>(other.limbs_.size()), other.first_,
           /*subtract=*/false);
  plus_infinities_ += other.plus_infinities_;
  minus_infinities_ += other.minus_infinities_;
}

void ExactSum::Subtract(const ExactSum& other) {
  if (this == &other) return Subtract(ExactSum(other));
  AddLimbs(other.limbs_.data(), static_cast<int>(other.limbs_.size()), other.first_,
           /*subtract=*/true);
  plus_infinities_ -= other.plus_infinities_;
  minus_infinities_ -= other.minus_infinities_;
}

inline void ExactSum::AddLimbs(const uint64_t* limbs, int count, int first, bool subtract) {
  if (count == 0) return;
  const uint64_t sign = SignLimb(limbs[count - 1]);
  // Without this, the width would grow by a limb with each merge.
  if (count > 1 && limbs[count - 1] == sign) --count;
  if (first < first_ || first + count >= first_ + static_cast<int>(limbs_.size()))
    Cover(first, first + count);

  const uint64_t flip = subtract ? ~uint64_t{0} : 0;  // -x = ~x + 1
  uint64_t carry = flip & 1;
  uint64_t* limb = limbs_.data() + (first - first_);
  const int above = static_cast<int>(limbs_.size()) - (first - first_);
  for (int i = 0; i < above; ++i) {
    const absl::uint128 sum =
        absl::uint128(limb[i]) + ((i < count ? limbs[i] : sign) ^ flip) + carry;
    limb[i] = absl::Uint128Low64(sum);
    carry = absl::Uint128High64(sum);
  }
  const uint64_t top = limb[above - 1];
  if (top != SignLimb(top)) limbs_.push_back(SignLimb(top));
}

// Makes limbs `first` to `last` exist.
void ExactSum::Cover(int first, int last) {
  if (limbs_.empty()) {
    first_ = first;
    limbs_.push_back(0);
  }
  if (first < first_) {
    limbs_.insert(limbs_.begin(), static_cast<size_t>(first_ - first), 0);
    first_ = first;
  }
  const uint64_t sign = limbs_.back();
  limbs_.resize(std::max(limbs_.size(), static_cast<size_t>(last - first_) + 1), sign);
}

double ExactSum::Value() const {
  if (IsFinite()) return internal::Dyadic(*this).Rounded();
  if (plus_infinities_ > 0 && minus_infinities_ > 0)
    return std::numeric_limits<double>::quiet_NaN();
  return plus_infinities_ > 0 ? std::numeric_limits<double>::infinity()
                              : -std::numeric_limits<double>::infinity();
}

bool ExactSum::IsZero() const {
  return IsFinite() &&
         std::all_of(limbs_.begin(), limbs_.end(), [](uint64_t limb) { return limb == 0; });
}

bool ExactSum::IsNegative() const { return !limbs_.empty() && limbs_.back() != 0; }

bool ExactSum::CouldBeSumOfMagnitudes(uint64_t terms) const {
  return CouldBeSumOf(terms) && !IsNegative() && minus_infinities_ == 0;
}

bool ExactSum::CouldBeSumOf(uint64_t terms) const {
  return plus_infinities_ <= terms && minus_infinities_ <= terms && (terms > 0 || IsZero());
}

ExactSum ExactSum::Magnitude() const {
  ExactSum magnitude;
  magnitude.AddLimbs(limbs_.data(), static_cast<int>(limbs_.size()), first_,
                     /*subtract=*/IsNegative());
  return magnitude;
}

void ExactSum::Encode(Encoder& out) const {
  const ExactSum magnitude = Magnitude();
  std::string digits;
  for (const uint64_t limb : magnitude.limbs_) {
    for (int shift = 0; shift < 64; shift += 8) digits += static_cast<char>(limb >> shift);
  }
  digits.erase(digits.find_last_not_of('\0') + 1);
  const size_t zeros = digits.empty() ? 0 : digits.find_first_not_of('\0');

  out.Unsigned(IsNegative() ? 1 : 0);
  out.Signed(digits.empty() ? 0 : int64_t{8} * magnitude.first_ + static_cast<int64_t>(zeros));
  out.Bytes(std::string_view(digits).substr(zeros));
  out.Unsigned(plus_infinities_);
  out.Unsigned(minus_infinities_);
}

void ExactSum::Decode(Decoder& in) {
  *this = ExactSum();
  const int sign = in.Unsigned() == 0 ? 1 : -1;
  int64_t place = in.Signed();
  const std::string_view digits = in.Bytes();
  plus_infinities_ = in.Unsigned();
  minus_infinities_ = in.Unsigned();
  if (place < -kByteLimit || place > kByteLimit - static_cast<int64_t>(digits.size())) {
    return in.Fail("a sum is out of range");
  }
  for (const char digit : digits)
    AddScaled(sign * static_cast<uint8_t>(digit), static_cast<int>(8 * place++));
}

}  // namespace tallymark
