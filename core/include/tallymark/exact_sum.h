#ifndef TALLYMARK_EXACT_SUM_H_
#define TALLYMARK_EXACT_SUM_H_

#include <cstdint>
#include <memory>

#include "absl/container/inlined_vector.h"
#include "absl/numeric/int128.h"
#include "tallymark/encoding.h"

namespace tallymark {

namespace internal {
class Dyadic;
}

// The sum of any number of doubles, held without rounding, so the order of
// additions and merges cannot change it. Infinite terms are counted beside it,
// and a NaN counts as one of each sign. Thread-compatible. Add is O(1).
//
// It is a two's-complement fixed-point integer that stores only the limbs in
// use: no allocation while they fit in 320 bits.
class ExactSum {
 public:
  ExactSum() = default;
  ExactSum(const ExactSum& other) : limbs_(other.limbs_), first_(other.first_) {
    if (other.infinities_) infinities_ = std::make_unique<Infinities>(*other.infinities_);
  }
  ExactSum(ExactSum&& other) noexcept = default;
  ExactSum& operator=(const ExactSum& other) { return *this = ExactSum(other); }
  ExactSum& operator=(ExactSum&& other) noexcept = default;
  ~ExactSum() = default;

  void Add(double term);

  // Adds integer * 2^exponent. The exponent must be within +-3500.
  void AddScaled(absl::int128 integer, int exponent);

  void Merge(const ExactSum& other);
  void Subtract(const ExactSum& other);

  // The nearest double, ties to even; NaN if infinities of both signs went in.
  double Value() const;

  bool IsFinite() const { return infinities().plus == 0 && infinities().minus == 0; }
  bool IsZero() const;
  bool IsNegative() const { return !limbs_.empty() && static_cast<int64_t>(limbs_.back()) < 0; }

  // Whether `terms` terms, none of them negative, could have given this sum.
  bool CouldBeSumOfMagnitudes(uint64_t terms) const;
  // The same for terms of either sign.
  bool CouldBeSumOf(uint64_t terms) const;

  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

 private:
  friend class internal::Dyadic;

  struct Infinities {
    uint64_t plus = 0;
    uint64_t minus = 0;
  };

  Infinities infinities() const { return infinities_ ? *infinities_ : Infinities{0, 0}; }
  void AddInfinities(uint64_t plus, uint64_t minus);
  void AddLimbs(const uint64_t* limbs, int count, int first, bool subtract);
  void Cover(int first, int end);

  // Limb i has the unit 2^(64 * (first_ + i)).
  absl::InlinedVector<uint64_t, 5> limbs_;
  int first_ = 0;
  std::unique_ptr<Infinities> infinities_;  // null until there is one
};

}  // namespace tallymark

#endif  // TALLYMARK_EXACT_SUM_H_
