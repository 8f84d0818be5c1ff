#include "tallymark/exact_sum.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

#include "exact/double_bits.h"
#include "exact/dyadic.h"
#include "exact/limbs.h"

namespace tallymark {
namespace {

using internal::AddWithCarry;
using internal::ShiftedLimb;
using internal::SignLimb;

// A sum of products of three doubles lies well within 2^-4096 to 2^4096.
constexpr int64_t kByteLimit = 512;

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

// Adds a two's-complement integer of one limb or more. It is inlined so that AddScaled, whose
// counts are constants, keeps its limbs in registers.
[[gnu::always_inline]] inline void ExactSum::AddLimbs(const uint64_t* limbs, int count, int first,
                                                      bool subtract) {
  if (first < first_ || first + count > first_ + static_cast<int>(limbs_.size())) [[unlikely]]
    Cover(first, first + count);

  const uint64_t flip = subtract ? ~uint64_t{0} : 0;  // -x = ~x + 1
  const uint64_t sign = SignLimb(limbs[count - 1]) ^ flip;
  uint64_t carry = flip & 1;
  uint64_t* limb = limbs_.data() + (first - first_);
  uint64_t* const end = limbs_.data() + limbs_.size();
  const uint64_t own_sign = SignLimb(end[-1]);
  for (int i = 0; i < count; ++i, ++limb) *limb = AddWithCarry(*limb, limbs[i] ^ flip, carry);
  for (; limb != end; ++limb) *limb = AddWithCarry(*limb, sign, carry);
  const uint64_t next = own_sign + sign + carry;
  if (next != SignLimb(end[-1])) [[unlikely]]
    limbs_.push_back(next);
}

void ExactSum::AddScaled(absl::int128 integer, int exponent) {
  if (integer == 0) return;
  const int shift = internal::PlaceInLimb(exponent);
  const int first = internal::LimbOf(exponent);
  const uint64_t low = absl::Int128Low64(integer);
  const auto high = static_cast<uint64_t>(absl::Int128High64(integer));
  const std::array<uint64_t, 3> limbs = {low << shift, ShiftedLimb(high, low, shift),
                                         ShiftedLimb(SignLimb(high), high, shift)};
  if (limbs[2] == SignLimb(limbs[1])) return AddLimbs(limbs.data(), 2, first, /*subtract=*/false);
  AddLimbs(limbs.data(), 3, first, /*subtract=*/false);
}

void ExactSum::Merge(const ExactSum& other) {
  if (this == &other) return Merge(ExactSum(other));
  if (!other.limbs_.empty()) {
    AddLimbs(other.limbs_.data(), static_cast<int>(other.limbs_.size()), other.first_,
             /*subtract=*/false);
  }
  if (other.infinities_) AddInfinities(other.infinities_->plus, other.infinities_->minus);
}

void ExactSum::Subtract(const ExactSum& other) {
  if (this == &other) return Subtract(ExactSum(other));
  if (!other.limbs_.empty()) {
    AddLimbs(other.limbs_.data(), static_cast<int>(other.limbs_.size()), other.first_,
             /*subtract=*/true);
  }
  if (other.infinities_) AddInfinities(0 - other.infinities_->plus, 0 - other.infinities_->minus);
}

// Makes the limbs from `first` up to `end` exist.
[[gnu::noinline]] void ExactSum::Cover(int first, int end) {
  if (limbs_.empty()) first_ = first;
  if (first < first_) {
    limbs_.insert(limbs_.begin(), static_cast<size_t>(first_ - first), 0);
    first_ = first;
  }
  const uint64_t sign = IsNegative() ? ~uint64_t{0} : 0;
  while (first_ + static_cast<int>(limbs_.size()) < end) limbs_.push_back(sign);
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

bool ExactSum::CouldBeSumOfMagnitudes(uint64_t terms) const {
  return CouldBeSumOf(terms) && !IsNegative() && infinities().minus == 0;
}

bool ExactSum::CouldBeSumOf(uint64_t terms) const {
  return infinities().plus <= terms && infinities().minus <= terms && (terms > 0 || IsZero());
}

void ExactSum::Encode(Encoder& out) const {
  const internal::Dyadic exact(*this);
  absl::InlinedVector<char, 8 * internal::Limbs::kFixed> bytes(8 * exact.limbs().size());
  char* byte = bytes.data();
  for (const uint64_t limb : exact.limbs()) {
    for (int shift = 0; shift < 64; shift += 8) *byte++ = static_cast<char>(limb >> shift);
  }
  std::string_view digits(bytes.data(), bytes.size());
  digits = digits.substr(0, digits.find_last_not_of('\0') + 1);
  const size_t zeros = digits.empty() ? 0 : digits.find_first_not_of('\0');

  out.Unsigned(IsNegative() ? 1 : 0);
  out.Signed(digits.empty() ? 0 : exact.exponent() / 8 + static_cast<int64_t>(zeros));
  out.Bytes(digits.substr(zeros));
  out.Unsigned(infinities().plus);
  out.Unsigned(infinities().minus);
}

void ExactSum::Decode(Decoder& in) {
  limbs_.clear();
  infinities_.reset();
  const bool negative = in.Unsigned() != 0;
  const int64_t place = in.Signed();
  const std::string_view digits = in.Bytes();
  const uint64_t plus_infinities = in.Unsigned();
  AddInfinities(plus_infinities, in.Unsigned());
  if (place < -kByteLimit || place > kByteLimit - static_cast<int64_t>(digits.size())) {
    return in.Fail("a sum is out of range");
  }
  if (digits.empty()) return;
  const int exponent = static_cast<int>(8 * place);
  size_t bit = static_cast<size_t>(internal::PlaceInLimb(exponent));
  // There is room for a sign bit above the digits.
  absl::InlinedVector<uint64_t, internal::Limbs::kFixed> limbs((bit + 8 * digits.size()) / 64 + 1);
  for (const char digit : digits) {
    limbs[bit / 64] |= uint64_t{static_cast<uint8_t>(digit)} << bit % 64;
    bit += 8;
  }
  AddLimbs(limbs.data(), static_cast<int>(limbs.size()), internal::LimbOf(exponent), negative);
}

}  // namespace tallymark
