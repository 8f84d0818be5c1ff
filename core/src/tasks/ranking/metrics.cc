#include "tasks/ranking/metrics.h"

#include "exact/dyadic.h"
#include "metrics/formulas.h"
#include "tallymark/text.h"

namespace tallymark::ranking {
namespace {

using internal::Dyadic;

// `which` describes the queries that were left out.
MetricValue MeanOfJudged(const ExactSum& total, const Dyadic& judged, uint64_t left_out,
                         std::string_view which) {
  const std::string_view why_empty =
      left_out > 0 ? "no queries that it can judge" : "no queries with any weight";
  MetricValue mean = judged.sign() <= 0 ? MetricValue::Undefined(why_empty)
                     : total.IsFinite() ? internal::Ratio(Dyadic(total), judged, why_empty)
                                        : internal::InfiniteTerm(total.Value());
  if (left_out > 0)
    mean.Remark(text::Cat("left out ", left_out, left_out == 1 ? " query " : " queries ", which));
  return mean;
}

}  // namespace

MetricValue MeanOverQueries(const ExactSum& total, const statistics::Weight& weight,
                            const NothingRelevant& left_out) {
  return MeanOfJudged(total, Dyadic(weight.total) - Dyadic(left_out.weight), left_out.rows,
                      "with nothing relevant");
}

MetricValue Gauc::Compute(const AucTotal& sum, const AucItems& items, const OneClass& left_out) {
  return MeanOfJudged(sum.total, Dyadic(items.total), left_out.rows, "with items of one class");
}

}  // namespace tallymark::ranking
