#ifndef TALLYMARK_EXACT_LIMBS_H_
#define TALLYMARK_EXACT_LIMBS_H_

// The 64-bit digits of long integers, least significant first.

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>

namespace tallymark::internal {

inline constexpr int kLimbBits = 64;

// The limb that holds the bit of 2^exponent, counted from the one whose unit is 1, and that bit's
// place in it.
constexpr int LimbOf(int exponent) { return exponent >> 6; }
constexpr int PlaceInLimb(int exponent) { return exponent & (kLimbBits - 1); }

// The limb `high` after a shift to the left by 0 to 63 bits, which come in from `low`. The second
// shift is split in two, because a shift by 64 is undefined.
constexpr uint64_t ShiftedLimb(uint64_t high, uint64_t low, int shift) {
  return high << shift | low >> 1 >> (kLimbBits - 1 - shift);
}

// The limb that continues a two's-complement integer above this one.
constexpr uint64_t SignLimb(uint64_t limb) {
  return static_cast<uint64_t>(static_cast<int64_t>(limb) >> (kLimbBits - 1));
}

// a + b + carry, where the carry is 0 or 1 and is replaced by the next.
inline uint64_t AddWithCarry(uint64_t a, uint64_t b, uint64_t& carry) {
  const uint64_t partial = a + b;
  const uint64_t sum = partial + carry;
  carry = static_cast<uint64_t>(partial < a) + static_cast<uint64_t>(sum < partial);
  return sum;
}

// Limbs whose number is known before they are written. Up to kFixed of them need no allocation.
// Unlike an InlinedVector, it neither clears its room nor copies the part that is not in use, which
// would cost more than the arithmetic on a limb or two.
class Limbs {
 public:
  // Enough for a product of four sums of ordinary size, as a correlation has.
  static constexpr int kFixed = 16;

  // A constructor that the compiler writes would let `Limbs()` clear the room.
  Limbs() : size_(0) {}
  Limbs(const Limbs& other) { std::copy_n(other.data(), other.size_, Reset(other.size_)); }
  Limbs(Limbs&& other) noexcept { *this = std::move(other); }
  Limbs& operator=(const Limbs& other) { return *this = Limbs(other); }
  Limbs& operator=(Limbs&& other) noexcept {
    wide_ = std::move(other.wide_);
    size_ = std::exchange(other.size_, 0);
    if (wide_ == nullptr) std::copy_n(other.fixed_.data(), size_, fixed_.data());
    return *this;
  }
  ~Limbs() = default;

  // Returns room for `size` limbs, which the caller must write.
  uint64_t* Reset(int size) {
    size_ = size;
    if (size > kFixed) [[unlikely]]
      wide_ = std::make_unique<uint64_t[]>(static_cast<size_t>(size));
    return wide_ != nullptr ? wide_.get() : fixed_.data();
  }

  // Drops the zeros at the top.
  void Trim() {
    const uint64_t* limbs = data();
    while (size_ > 0 && limbs[size_ - 1] == 0) --size_;
  }

  int size() const { return size_; }
  const uint64_t* data() const { return wide_ != nullptr ? wide_.get() : fixed_.data(); }
  // Zero for an index on either side of the limbs.
  uint64_t At(int index) const {
    return static_cast<unsigned>(index) < static_cast<unsigned>(size_) ? data()[index] : 0;
  }

 private:
  int size_;
  std::unique_ptr<uint64_t[]> wide_;
  std::array<uint64_t, kFixed> fixed_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_EXACT_LIMBS_H_
