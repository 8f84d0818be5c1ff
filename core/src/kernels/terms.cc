#include "kernels/terms.h"

#include "kernels/score_key.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/terms.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "kernels/log_exp-inl.h"
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {
namespace {

HWY_INLINE Doubles Magnitude(Doubles a, Doubles /*unused*/) { return hn::Abs(a); }

HWY_INLINE Doubles Distance(Doubles a, Doubles b) { return hn::Abs(a - b); }

HWY_INLINE Doubles Exponential(Doubles a, Doubles /*unused*/) { return ExpOfNegative(a); }

HWY_INLINE Doubles RelativeError(Doubles truth, Doubles distance) {
  return hn::IfThenZeroElse(truth == All(0), distance / hn::Abs(truth));
}

HWY_INLINE Doubles SymmetricError(Doubles y, Doubles p) {
  // Halving both leaves the quotient as it is, and keeps their sum finite.
  const Doubles scale = hn::IfThenElse(hn::Abs(y) + hn::Abs(p) < All(HUGE_VAL), All(1), All(0.5));
  const Doubles size = hn::Abs(y * scale) + hn::Abs(p * scale);
  return hn::IfThenZeroElse(size == All(0), All(2) * (Distance(y * scale, p * scale) / size));
}

// ln(1 + max) - ln(1 + min) = ln(1 + (max - min) / (1 + min)): one logarithm,
// and no cancellation.
HWY_NOINLINE Series LogDistances(const double* y, const double* p, size_t rows, double* out) {
  const auto base = [=](size_t row) HWY_ATTR { return All(1) + hn::Min(At(y, row), At(p, row)); };
  const auto distance = [=](size_t row) HWY_ATTR { return Distance(At(y, row), At(p, row)); };
  for (size_t row = 0; row < rows; row += kLanes) {
    hn::StoreU(hn::IfThenElseZero(base(row) > All(0), distance(row) / base(row)), kDoubles,
               out + row);
  }
  const auto split = [=](size_t row) HWY_ATTR {
    const Doubles ratio = At(out, row);
    const Flags huge = ratio > All(0x1p1000);
    if (HWY_LIKELY(hn::AllFalse(kDoubles, huge))) return SplitForLog(All(1), ratio, All(0));
    return SplitForLog(hn::IfThenZeroElse(huge, All(1)),
                       hn::IfThenElse(huge, distance(row) * All(0x1p-128) / base(row), ratio),
                       hn::IfThenElseZero(huge, All(128)));
  };
  return TabulateLogs(rows, out, split, [](size_t /*row*/, Doubles log) HWY_ATTR { return log; });
}

HWY_NOINLINE Series LogsOfOnePlus(const double* a, size_t rows, double* out) {
  const auto split = [=](size_t row) HWY_ATTR { return SplitForLog(All(1), At(a, row), All(0)); };
  return TabulateLogs(rows, out, split, [](size_t /*row*/, Doubles log) HWY_ATTR { return log; });
}

// The true class has the probability 0 + p or 1 - p.
HWY_NOINLINE Series ProbabilityLogLosses(const double* labels, const double* p, size_t rows,
                                         double* out) {
  const auto split = [=](size_t row) HWY_ATTR {
    const Doubles floor = All(0x1p-52);
    const Doubles x = hn::IfThenElse(At(labels, row) == All(1), hn::Max(At(p, row), floor),
                                     hn::Max(hn::Neg(At(p, row)), floor - All(1)));
    return SplitForLog(All(1) - At(labels, row), x, All(0));
  };
  return TabulateLogs(rows, out, split,
                      [](size_t /*row*/, Doubles log) HWY_ATTR { return hn::Abs(log); });
}

// The logit of the wrong class.
HWY_INLINE Doubles WrongLogit(Doubles label, Doubles logit) {
  return hn::IfThenElse(label == All(1), hn::Neg(logit), logit);
}

// ln(1 + e^w) = max(w, 0) + ln(1 + e^-|w|).
HWY_NOINLINE Series LogitLogLosses(const double* labels, const double* logits, size_t rows,
                                   double* out) {
  for (size_t row = 0; row < rows; row += kLanes) {
    hn::StoreU(ExpOfNegative(hn::Neg(hn::Abs(At(logits, row)))), kDoubles, out + row);
  }
  const auto split = [=](size_t row) HWY_ATTR { return SplitForLog(All(1), At(out, row), All(0)); };
  return TabulateLogs(rows, out, split, [=](size_t row, Doubles log) HWY_ATTR {
    const Doubles wrong = WrongLogit(At(labels, row), At(logits, row));
    return hn::IfThenElseZero(wrong > All(0), wrong) + log;
  });
}

HWY_INLINE Doubles LogitDistance(Doubles label, Doubles logit) {
  const Doubles odds = ExpOfNegative(hn::Neg(hn::Abs(logit)));
  return hn::IfThenElse(WrongLogit(label, logit) > All(0), All(1), odds) / (All(1) + odds);
}

template <Doubles (&Function)(Doubles, Doubles)>
HWY_NOINLINE Series Apply(const double* a, const double* b, size_t rows, double* out) {
  return Tabulate(rows, out,
                  [a, b](size_t row) HWY_ATTR { return Function(At(a, row), At(b, row)); });
}

Series ComputeTermsKernel(Term term, const double* a, const double* b, size_t rows, double* out) {
  switch (term) {
    case Term::kMagnitude:
      return Apply<Magnitude>(a, a, rows, out);
    case Term::kDistance:
      return Apply<Distance>(a, b, rows, out);
    case Term::kExponential:
      return Apply<Exponential>(a, a, rows, out);
    case Term::kLogOfOnePlus:
      return LogsOfOnePlus(a, rows, out);
    case Term::kRelativeError:
      return Apply<RelativeError>(a, b, rows, out);
    case Term::kSymmetricError:
      return Apply<SymmetricError>(a, b, rows, out);
    case Term::kLogDistance:
      return LogDistances(a, b, rows, out);
    case Term::kProbabilityLogLoss:
      return ProbabilityLogLosses(a, b, rows, out);
    case Term::kLogitLogLoss:
      return LogitLogLosses(a, b, rows, out);
    case Term::kLogitDistance:
      return Apply<LogitDistance>(a, b, rows, out);
  }
  __builtin_unreachable();
}

Series MeasureKernel(const double* values, size_t rows) {
  RangeFinder finder;
  Words signs = AllWords(0);
  Words zeros = AllWords(0);
  const auto see = [&](Doubles x) HWY_ATTR {
    finder.See(hn::Abs(x));
    signs = signs | AsWords(x);
    zeros = zeros | (AsWords(hn::Abs(x)) - AllWords(1));  // only a zero sets the top bit
  };
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) see(At(values, row));
  if (row < rows)
    see(hn::IfThenElse(hn::FirstN(kDoubles, rows - row), At(values, row), All(values[row])));
  Range range = finder.Finish();
  range.any_negative = Total(hn::ShiftRight<63>(signs)) > 0;
  range.any_zero = Total(hn::ShiftRight<63>(zeros)) > 0;
  return {values, range};
}

// The compiler makes vectors of these loops.
void ComputeKeysKernel(std::span<const double> scores, bool probability, uint64_t* keys) {
  if (probability) {
    for (const double score : scores) *keys++ = ProbabilityKey(score);
  } else {
    for (const double score : scores) *keys++ = ScoreKey(score);
  }
}

}  // namespace
}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallymark::internal {

HWY_EXPORT(ComputeTermsKernel);
HWY_EXPORT(MeasureKernel);
HWY_EXPORT(ComputeKeysKernel);

Series ComputeTerms(Term term, const double* a, const double* b, size_t rows, double* out) {
  return HWY_DYNAMIC_DISPATCH(ComputeTermsKernel)(term, a, b, rows, out);
}

Series Measure(const double* values, size_t rows) {
  return HWY_DYNAMIC_DISPATCH(MeasureKernel)(values, rows);
}

void ComputeKeys(std::span<const double> scores, bool probability, uint64_t* keys) {
  HWY_DYNAMIC_DISPATCH(ComputeKeysKernel)(scores, probability, keys);
}

}  // namespace tallymark::internal
#endif  // HWY_ONCE
