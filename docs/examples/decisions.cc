#include <tallymark/binary.h>
#include <tallymark/comparison.h>
#include <tallymark/curves.h>
#include <tallymark/estimate.h>
#include <tallymark/paired.h>
#include <tallymark/thresholds.h>

#include <iostream>
#include <vector>

int main() {
  const std::vector labels = {0, 0, 1, 0, 1, 1};
  const std::vector scores = {0.1, 0.3, 0.4, 0.6, 0.7, 0.9};
  const std::vector new_scores = {0.2, 0.1, 0.6, 0.4, 0.8, 0.9};

  tallymark::Binary week = *tallymark::Binary::Create({.intervals = true});
  week.AddBatch(labels, scores);
  const absl::StatusOr<double> at_least = week.Compute().Get("recall_ci_lower");

  const auto roc = tallymark::RocCurve(week);

  const auto best = tallymark::AtThreshold(week, tallymark::threshold::MinPrecision{0.9});
  const absl::StatusOr<double> threshold = best->Get("threshold");

  tallymark::Binary next_week = week.Empty();
  next_week.AddBatch(labels, new_scores);
  const absl::StatusOr<tallymark::Comparison> changed = tallymark::Compare(week, next_week);

  tallymark::PairedBinary trial;
  trial.AddBatch(labels, scores, new_scores);
  const absl::StatusOr<double> p_value = trial.Compute().Get("mcnemar_p");

  const std::vector users = {"ann", "ann", "bob", "bob", "eve", "eve"};
  tallymark::Binary by_user = *tallymark::Binary::Create({.cluster = true});
  by_user.AddBatch(labels, scores, tallymark::Clusters(users));
  by_user.Add(1, 0.8, tallymark::Cluster("joe"));

  tallymark::EstimatedBinary today;
  today.AddBatch(scores);
  const absl::StatusOr<double> expected = today.Compute().Get("estimated_roc_auc");

  std::cout << *at_least << ' ' << roc->points.size() << ' ' << *threshold << ' '
            << changed->drift[0].ks.value.value() << ' ' << *p_value << ' ' << *expected << '\n';
}
