#include "cli/commands.h"
#include "cli/format.h"
#include "tallymark/binary.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark::cli {
namespace {

template <class Accumulator>
void List(const Accumulator& with_scores, const std::optional<std::string>& only,
          std::vector<ListedMetric>& list) {
  const Report defaults = with_scores.Compute();
  if (only && *only != Name(defaults.task)) return;
  for (const MetricInfo& info : Accumulator::AvailableMetrics()) {
    list.push_back({defaults.task, info, defaults.Find(info.name) != nullptr});
  }
}

}  // namespace

absl::Status Run(const MetricsFlags& flags) {
  std::vector<ListedMetric> list;
  if (flags.paired) {
    List(PairedRegression(), flags.task, list);
    List(PairedBinary(), flags.task, list);
  } else {
    List(Regression(), flags.task, list);
    List(Binary(), flags.task, list);
    List(*Multiclass::Create({.classes = {"a", "b"}}), flags.task, list);
  }
  return Print(Format(list, flags.format));
}

}  // namespace tallymark::cli
