#include "metrics/outputs.h"

#include <algorithm>
#include <string>

#include "metrics/formulas.h"
#include "tallymark/text.h"

namespace tallymark::internal {

MetricValue MeanOfFigures(const std::vector<MetricValue>& figures, IfUndefined rule,
                          const Settings& settings) {
  ExactSum sum;
  std::vector<size_t> undefined;
  std::vector<size_t> noted;
  for (size_t output = 0; output < figures.size(); ++output) {
    const MetricValue& figure = figures[output];
    sum.Add(figure.value.value_or(0));
    if (!figure.value) undefined.push_back(output);
    if (figure.value && !figure.note.empty()) noted.push_back(output);
  }
  const auto named = [&](const std::vector<size_t>& outputs) {
    return Cat(settings.output_kind, " ", Quoted(settings.outputs[outputs.front()]),
               outputs.size() > 1 ? Cat(" and ", outputs.size() - 1, " more") : "");
  };
  const auto first_note = [&](const std::vector<size_t>& outputs) {
    return Cat("for ", named({outputs.front()}), ": ", figures[outputs.front()].note);
  };
  if (!undefined.empty() &&
      (rule == IfUndefined::kUndefined ||
       (rule == IfUndefined::kZeroUnlessAll && undefined.size() == figures.size()))) {
    return {std::nullopt, Cat(figures[undefined.front()].note, ", for ", named(undefined))};
  }
  MetricValue mean = sum.IsFinite() ? MetricValue{Quotient(Dyadic(sum), Dyadic(figures.size(), 0))}
                                    : InfiniteTerm(sum.Value());
  if (!undefined.empty())
    mean.Remark(Cat("counts as 0 the undefined figure of ", named(undefined)));
  if (!noted.empty()) mean.Remark(first_note(noted));
  return mean;
}

}  // namespace tallymark::internal
