#include "metrics/formulas.h"

#include <array>
#include <cmath>

#include "tallymark/extending/metric.h"
#include "tallymark/text.h"

namespace tallymark::internal {

Dyadic Exactly(const FixedWeight& weight) {
  const std::array limbs = {absl::Uint128Low64(weight.fraction),
                            absl::Uint128High64(weight.fraction), absl::Uint128Low64(weight.whole),
                            absl::Uint128High64(weight.whole)};
  return Dyadic::FromLimbs(limbs, -FixedWeight::kFractionBits);
}

MetricValue Ratio(const Dyadic& a, const Dyadic& b, std::string_view why_zero, Root root) {
  if (b.sign() > 0) return {root == Root::kYes ? RootOfQuotient(a, b) : Quotient(a, b)};
  if (a.sign() <= 0) return MetricValue::Undefined(why_zero);
  return {HUGE_VAL, Cat("infinite: ", why_zero)};
}

MetricValue RatioToRoot(const Dyadic& a, const Dyadic& b, std::string_view why_zero) {
  MetricValue result = Ratio(a * a, b, why_zero, Root::kYes);
  if (result.value && a.sign() < 0) result.value = -*result.value;
  return result;
}

MetricValue InfiniteTerm(double sign) {
  if (std::isnan(sign)) return MetricValue::Undefined("rows have infinite terms of both signs");
  return {std::copysign(HUGE_VAL, sign), "infinite: a row's term is infinite"};
}

MetricValue MeanOver(const ExactSum& sum, const statistics::Weight& weight, Root root,
                     const statistics::LeftOut& left_out, std::string_view which) {
  const Dyadic covered =
      left_out.rows > 0 ? Dyadic(weight.total) - Dyadic(left_out.weight) : Dyadic(weight.total);
  const std::string_view why_empty = left_out.rows > 0 ? "no rows in its domain" : kNoRows;
  MetricValue mean = covered.sign() <= 0 ? MetricValue::Undefined(why_empty)
                     : sum.IsFinite()    ? Ratio(Dyadic(sum), covered, kNoRows, root)
                                         : InfiniteTerm(sum.Value());
  if (left_out.rows > 0) mean.Remark(Cat("left out ", Counted(left_out.rows, "row"), " ", which));
  return mean;
}

}  // namespace tallymark::internal

namespace tallymark {

MetricValue Mean(const ExactSum& sum, const statistics::Weight& weight) {
  return internal::MeanOver(sum, weight, internal::Root::kNo);
}

MetricValue internal::MeanOfLosses(const LossTotal& losses, const statistics::Weight& weight,
                                   std::string_view left_out) {
  return MeanOver(losses.sum.total, weight, Root::kNo, losses.left_out, left_out);
}

}  // namespace tallymark
