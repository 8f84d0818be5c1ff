#include "tallymark/exact_sum.h"

#include <algorithm>
#include <array>
#include <cmath>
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
  AddInfinities(!negative || internal::IsNan(term) ? 1 : 0,
                negative || internal::IsNan(term) ? 1 : 0);
}

void ExactSum::AddInfinities(uint64_t plus, uint64_t minus) {
  if (plus == 0 && minus == 0) return;
  if (!infinities_) infinities_ = std::make_unique<Infinities>();
  infinities_->plus += plus;
  infinities_->minus += minus;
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
  AddInfinities(other.infinities().plus, other.infinities().minus);
}

void ExactSum::Subtract(const ExactSum& other) {
  if (this == &other) return Subtract(ExactSum(other));
  AddLimbs(other.limbs_.data(), static_cast<int>(other.limbs_.size()), other.first_,
           /*subtract=*/true);
  AddInfinities(0 - other.infinities().plus, 0 - other.infinities().minus);
}

inline void ExactSum::AddLimbs(const uint64_t* limbs, int count, int first, bool subtract) {
  if (count == 0) return;
  const uint64_t sign = SignLimb(limbs[count - 1]);
  if (count > 1 && limbs[count - 1] == SignLimb(limbs[count - 2])) --count;
  if (first < first_ || first + count > first_ + static_cast<int>(limbs_.size()))
    Cover(first, first + count);

  const uint64_t flip = subtract ? ~uint64_t{0} : 0;  // -x = ~x + 1
  uint64_t carry = flip & 1;
  uint64_t* limb = limbs_.data() + (first - first_);
  const int above = static_cast<int>(limbs_.size()) - (first - first_);
  const uint64_t own_sign = SignLimb(limb[above - 1]);
  for (int i = 0; i < above; ++i) {
    const absl::uint128 sum =
        absl::uint128(limb[i]) + ((i < count ? limbs[i] : sign) ^ flip) + carry;
    limb[i] = absl::Uint128Low64(sum);
    carry = absl::Uint128High64(sum);
  }
  const uint64_t next = own_sign + (sign ^ flip) + carry;
  if (next != SignLimb(limb[above - 1])) limbs_.push_back(next);
}

// Makes the limbs from `first` up to `end` exist.
void ExactSum::Cover(int first, int end) {
  if (limbs_.empty()) {
    first_ = first;
    limbs_.push_back(0);
  }
  if (first < first_) {
    limbs_.insert(limbs_.begin(), static_cast<size_t>(first_ - first), 0);
    first_ = first;
  }
  if (end - first_ > static_cast<int>(limbs_.size()))
    limbs_.resize(static_cast<size_t>(end - first_), SignLimb(limbs_.back()));
}

double ExactSum::Value() const {
  if (IsFinite()) return internal::Dyadic(*this).Rounded();
  if (infinities_->plus > 0 && infinities_->minus > 0)
    return std::numeric_limits<double>::quiet_NaN();
  return infinities_->plus > 0 ? HUGE_VAL : -HUGE_VAL;
}

bool ExactSum::IsZero() const {
  return IsFinite() &&
         std::all_of(limbs_.begin(), limbs_.end(), [](uint64_t limb) { return limb == 0; });
}

bool ExactSum::IsNegative() const { return !limbs_.empty() && SignLimb(limbs_.back()) != 0; }

bool ExactSum::CouldBeSumOfMagnitudes(uint64_t terms) const {
  return CouldBeSumOf(terms) && !IsNegative() && infinities().minus == 0;
}

bool ExactSum::CouldBeSumOf(uint64_t terms) const {
  return infinities().plus <= terms && infinities().minus <= terms && (terms > 0 || IsZero());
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
  out.Unsigned(infinities().plus);
  out.Unsigned(infinities().minus);
}

void ExactSum::Decode(Decoder& in) {
  limbs_.clear();
  infinities_.reset();
  const int sign = in.Unsigned() == 0 ? 1 : -1;
  int64_t place = in.Signed();
  const std::string_view digits = in.Bytes();
  const uint64_t plus_infinities = in.Unsigned();
  AddInfinities(plus_infinities, in.Unsigned());
  if (place < -kByteLimit || place > kByteLimit - static_cast<int64_t>(digits.size())) {
    return in.Fail("a sum is out of range");
  }
  for (const char digit : digits)
    AddScaled(sign * static_cast<uint8_t>(digit), static_cast<int>(8 * place++));
}

}  // namespace tallymark
