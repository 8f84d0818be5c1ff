#include "kernels/selection.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/selection.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tallymark::internal::HWY_NAMESPACE {
namespace {

HWY_INLINE Flags IsLabel(Doubles x) { return hn::Or(x == All(0), x == All(1)); }

// Calls use(test), where test(row) flags the selected rows from `row` on.
template <class Use>
HWY_INLINE void WithTest(const Selection& selection, Use use) {
  const Doubles limit = All(selection.limit);
  const auto y = [truths = selection.truths](size_t row) HWY_ATTR { return At(truths, row); };
  const auto p = [predictions = selection.predictions](size_t row)
                     HWY_ATTR { return At(predictions, row); };
  switch (selection.condition) {
    case Condition::kZeroTruth:
      return use([=](size_t i) HWY_ATTR { return y(i) == All(0); });
    case Condition::kOutsideLogDomain:
      return use([=](size_t i) HWY_ATTR { return hn::Min(y(i), p(i)) <= All(-1); });
    case Condition::kTruePositive:
      return use([=](size_t i) HWY_ATTR { return hn::And(y(i) == All(1), p(i) >= limit); });
    case Condition::kFalsePositive:
      return use([=](size_t i) HWY_ATTR { return hn::And(y(i) == All(0), p(i) >= limit); });
    case Condition::kFalseNegative:
      return use([=](size_t i) HWY_ATTR { return hn::And(y(i) == All(1), p(i) < limit); });
    case Condition::kTrueNegative:
      return use([=](size_t i) HWY_ATTR { return hn::And(y(i) == All(0), p(i) < limit); });
    case Condition::kGoodProbability:
      return use([=](size_t i) HWY_ATTR {
        return hn::And(IsLabel(y(i)), hn::And(p(i) >= All(0), p(i) <= All(1)));
      });
    case Condition::kGoodScore:
      return use([=](size_t i) HWY_ATTR { return hn::AndNot(hn::IsNaN(p(i)), IsLabel(y(i))); });
    case Condition::kGoodLabels:
      return use([=](size_t i) HWY_ATTR { return hn::And(IsLabel(y(i)), IsLabel(p(i))); });
    case Condition::kGoodWeight:
      return use([=](size_t i) HWY_ATTR { return hn::And(y(i) > All(0), y(i) <= limit); });
    case Condition::kUnitWeight:
      return use([=](size_t i) HWY_ATTR { return y(i) == All(1); });
  }
}

// Calls see(row, flags of the rows that exist) for each vector of rows.
template <class See>
HWY_INLINE void ForEachVector(size_t rows, See see) {
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) see(row, hn::FirstN(kDoubles, kLanes));
  if (row < rows) see(row, hn::FirstN(kDoubles, rows - row));
}

// A set flag is the integer -1.
HWY_INLINE void Count(Flags flags, Words& count) {
  count = count - AsWords(hn::VecFromMask(kDoubles, flags));
}

size_t CountSelectedKernel(const Selection& selection) {
  Words count = AllWords(0);
  WithTest(selection, [&count, rows = selection.rows](auto test) HWY_ATTR {
    ForEachVector(
        rows, [&](size_t row, Flags exists) HWY_ATTR { Count(hn::And(test(row), exists), count); });
  });
  return Total(count);
}

std::array<size_t, 4> CountConfusionKernel(const double* truths, const double* predictions,
                                           size_t rows, double limit) {
  Words positives = AllWords(0);
  Words flagged = AllWords(0);
  Words both = AllWords(0);
  ForEachVector(rows, [&](size_t row, Flags exists) HWY_ATTR {
    const Flags positive = At(truths, row) == All(1);
    const Flags high = hn::And(At(predictions, row) >= All(limit), exists);
    Count(positive, positives);
    Count(high, flagged);
    Count(hn::And(positive, high), both);
  });
  const size_t tp = Total(both);
  const size_t fn = Total(positives) - tp;
  return {tp, Total(flagged) - tp, fn, rows - Total(flagged) - fn};
}

void WeighSelectedKernel(const Selection& selection, const double* weights, double* out) {
  WithTest(selection, [rows = selection.rows, weights, out](auto test) HWY_ATTR {
    for (size_t row = 0; row < rows; row += kLanes) {
      hn::StoreU(hn::IfThenElseZero(test(row), At(weights, row)), kDoubles, out + row);
    }
  });
}

bool CopyIfInKernel(const ValueSet& set, const double* values, size_t rows, double* out) {
  const Words mask = AllWords(set.mask);
  const Words other = AllWords(set.other);
  // Few targets compare unsigned words. The limit has no top bit, so this has one just if x is
  // more.
  const auto above = [limit = AllWords(set.limit)](Words x) HWY_ATTR { return (limit - x) | x; };
  Words outside = AllWords(0);
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    const Doubles x = At(values, row);
    outside = outside | (above(AsWords(x) & mask) & above(AsWords(x) ^ other));
    hn::StoreU(x, kDoubles, out + row);
  }
  for (; row < rows; ++row) {
    if (!set.Has(values[row])) return false;
    out[row] = values[row];
  }
  return Total(hn::ShiftRight<63>(outside)) == 0;
}

}  // namespace
}  // namespace tallymark::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallymark::internal {

HWY_EXPORT(CountSelectedKernel);
HWY_EXPORT(CountConfusionKernel);
HWY_EXPORT(WeighSelectedKernel);
HWY_EXPORT(CopyIfInKernel);

size_t CountSelected(const Selection& selection) {
  return HWY_DYNAMIC_DISPATCH(CountSelectedKernel)(selection);
}

std::array<size_t, 4> CountConfusion(const double* truths, const double* predictions, size_t rows,
                                     double limit) {
  return HWY_DYNAMIC_DISPATCH(CountConfusionKernel)(truths, predictions, rows, limit);
}

void WeighSelected(const Selection& selection, const double* weights, double* out) {
  HWY_DYNAMIC_DISPATCH(WeighSelectedKernel)(selection, weights, out);
}

bool CopyIfIn(const ValueSet& set, const double* values, size_t rows, double* out) {
  return HWY_DYNAMIC_DISPATCH(CopyIfInKernel)(set, values, rows, out);
}

}  // namespace tallymark::internal
#endif  // HWY_ONCE
