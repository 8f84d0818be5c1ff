#ifndef TALLYMARK_METRICS_FORMULAS_H_
#define TALLYMARK_METRICS_FORMULAS_H_

// The last step of most formulas: one exact division, with its special cases.

#include <string_view>

#include "exact/dyadic.h"
#include "tallymark/extending/statistic.h"
#include "tallymark/internal/fixed_weight.h"
#include "tallymark/report.h"

namespace tallymark::internal {

inline constexpr std::string_view kNoRows = "no rows with any weight";

Dyadic Exactly(const FixedWeight& weight);

enum class Root { kNo, kYes };

// a / b for a, b >= 0 or b > 0. If b is 0, the result is infinite or, for 0/0,
// undefined; `why_zero` is then the reason.
MetricValue Ratio(const Dyadic& a, const Dyadic& b, std::string_view why_zero,
                  Root root = Root::kNo);

// a / sqrt(b), likewise.
MetricValue RatioToRoot(const Dyadic& a, const Dyadic& b, std::string_view why_zero);

// An infinity of the sign of `sign`, because a row's term is infinite.
MetricValue InfiniteTerm(double sign);

// The mean of a sum, or its root, over the rows that were not left out. `which`
// describes those that were, as in "2 rows whose truth is 0".
MetricValue MeanOver(const ExactSum& sum, const statistics::Weight& weight, Root root,
                     const statistics::LeftOut& left_out = {}, std::string_view which = {});

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_FORMULAS_H_
