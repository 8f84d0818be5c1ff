#include <tallymark/metric_set.h>
#include <tallymark/regression.h>

#include <vector>

int main() {
  tallymark::Regression by_name = *tallymark::Regression::Create({.metrics = {"mae"}});
  by_name.AddBatch(std::vector{3.0, 5.0}, std::vector{2.5F, 7.0F});
  tallymark::MetricSet<tallymark::Mae> by_type;
  by_type.Add(5, 7);
  by_type.Add(3, 2.5);
  const bool right =
      by_name.Compute().Get("mae").value() == 1.25 && by_name.Serialize() == by_type.Serialize();
  return right ? 0 : 1;
}
