// Our own logarithm and exponential, within 2 ulp. Those of libm and Highway
// differ between processors and releases; these are one fixed sequence of IEEE
// operations. Changing one of them, or a coefficient, changes stored states.

#if defined(TALLYMARK_KERNELS_LOG_EXP_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYMARK_KERNELS_LOG_EXP_INL_H_
#undef TALLYMARK_KERNELS_LOG_EXP_INL_H_
#else
#define TALLYMARK_KERNELS_LOG_EXP_INL_H_
#endif

#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {

inline constexpr double kLn2 = 0x1.62e42fefa39efp-1;
inline constexpr double kLn2Rest = 0x1.abc9e3b39803fp-56;

// The first half of a logarithm: its argument is 2^k (1 + f), with 1 + f between
// sqrt(1/2) and sqrt(2), and s = f / (2 + f).
struct LogParts {
  Doubles k, f, s;
};

// For ln((a + x) * 2^scale), where a is 0 or 1, 2^-1000 <= a + x <= 2^1000, and
// `scale` is whole. The sum is never rounded, so this serves log and log1p.
HWY_INLINE LogParts SplitForLog(Doubles a, Doubles x, Doubles scale) {
  constexpr double kRootOfHalf = 0x1.6a09e667f3bcdp-1;
  const Words biased_k =
      hn::ShiftRight<kFractionBits>(AsWords(a + x) + AllWords(Bits(1) - Bits(kRootOfHalf)));
  const Doubles inverse = AsDoubles(AllWords(2 * Bits(1)) - hn::ShiftLeft<kFractionBits>(biased_k));
  const Doubles k =
      AsDoubles(biased_k | AllWords(Bits(0x1p52))) - (All(0x1p52 + kExponentBias) - scale);

  const Doubles f = Fma(x, inverse, Fma(a, inverse, All(-1)));
  return {k, f, f / (All(2) + f)};
}

// ln(1 + f) = 2 atanh(s) = 2s + s R(s^2) = f - s (f - R). R(z) / z is
// interpolated at 7 Chebyshev nodes, good to 2^-57 of the result.
HWY_INLINE Doubles FinishLog(Doubles k, Doubles f, Doubles s) {
  const Doubles z = s * s;
  const Doubles z2 = z * z;
  // Even and odd powers apart, which halves the chain of dependent steps.
  Doubles even = Fma(z2, All(0x1.2b59b713616c9p-3), All(0x1.7462b58e46ebep-3));
  even = Fma(z2, even, All(0x1.2492492df3ba9p-2));
  even = Fma(z2, even, All(0x1.5555555555558p-1));
  Doubles odd = Fma(z2, All(0x1.39fe42e9740a7p-3), All(0x1.c71c62e26208bp-3));
  odd = Fma(z2, odd, All(0x1.99999999952ccp-2));
  const Doubles r_minus_f = Fma(z, even, Fms(z2, odd, f));
  return Fma(k, All(kLn2), f + Fma(s, r_minus_f, k * All(kLn2Rest)));
}

// Stores finish(row, the logarithm of split(row)) for all rows. The halves take
// turns over short runs of rows: in one loop, their chain of dependent steps is
// longer than a processor can overlap with the next row's.
template <class Split, class Finish>
HWY_INLINE Series TabulateLogs(size_t rows, double* out, Split split, Finish finish) {
  constexpr size_t kRun = 64;
  alignas(64) std::array<double, kRun> k, f, s;
  return Tabulate(rows, out, [&](size_t row) HWY_ATTR {
    const size_t at = row % kRun;
    if (at == 0) {
      for (size_t i = 0; i < kRun && row + i < rows; i += kLanes) {
        const LogParts parts = split(row + i);
        hn::Store(parts.k, kDoubles, &k[i]);
        hn::Store(parts.f, kDoubles, &f[i]);
        hn::Store(parts.s, kDoubles, &s[i]);
      }
    }
    return finish(row, FinishLog(At(k.data(), at), At(f.data(), at), At(s.data(), at)));
  });
}

// e^x for x <= 0, minus infinity included.
//
// Write x = k ln 2 + r, with |r| <= ln(2) / 2. Then e^r = 1 + r + r^2 Q(r),
// with Q interpolated at 11 Chebyshev nodes, good to 2^-62 of the result.
HWY_INLINE Doubles ExpOfNegative(Doubles x) {
  constexpr double kRounder = 0x1.8p52;
  x = hn::Max(x, All(-750));  // e^-750 rounds to zero
  const Doubles shifted_k = Fma(x, All(0x1.71547652b82fep+0), All(kRounder));
  const Doubles k = shifted_k - All(kRounder);
  const Doubles r = Fma(k, All(-kLn2Rest), Fma(k, All(-kLn2), x));

  Doubles q = All(0x1.1f730349868cep-29);
  for (const double coefficient :
       {0x1.af4de97ca4194p-26, 0x1.27e4db646b17ep-22, 0x1.71de0231960ebp-19, 0x1.a01a01a6d889cp-16,
        0x1.a01a01abe7fe1p-13, 0x1.6c16c16c162d4p-10, 0x1.11111111100dcp-7, 0x1.5555555555556p-5,
        0x1.5555555555557p-3, 0x1p-1}) {
    q = Fma(r, q, All(coefficient));
  }
  const Doubles exp_r = All(1) + Fma(r * r, q, r);
  // 2^k in two steps, since it may be subnormal: only the second can round.
  const Doubles raised =
      AsDoubles(hn::ShiftLeft<kFractionBits>(AsWords(shifted_k) + AllWords(kExponentBias + 128)));
  return exp_r * raised * All(0x1p-128);
}

}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TALLYMARK_KERNELS_LOG_EXP_INL_H_
