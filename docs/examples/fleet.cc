// Two replicas of a service share a store. One makes a prediction, and the other gets its label.
//
//   example_fleet sqlite:///quality.db

#include <tallymark/binary.h>
#include <tallymark/store.h>

#include <iostream>
#include <string>

namespace {

tallymark::Monitor StartReplica(const std::string& url) {
  const auto page = [](const tallymark::Alert& alert) { std::cerr << alert.message << '\n'; };
  const tallymark::MonitorOptions options = {.window = absl::Hours(1),
                                             .step = absl::Minutes(1),
                                             .by = {"lab"},
                                             .wait = absl::Minutes(10),
                                             .alerts = {"roc_auc < 0.9, rows >= 50"}};
  auto monitor = OpenMonitor(tallymark::Binary(), options, {url, "biopsy"}, {page}).value();
  return monitor;
}

bool Predict(tallymark::Monitor& monitor, const std::string& id, double risk) {
  monitor.AddPrediction(id, risk, {.key = "north"});
  return monitor.Flush().ok();  // a service need not flush, since a thread sends the rows
}

bool Label(tallymark::Monitor& monitor, const std::string& id, double malignant) {
  monitor.AddLabel(id, malignant);  // later, in any process
  return monitor.Flush().ok();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: example_fleet STORE_URL\n";
    return 2;
  }
  tallymark::Monitor first = StartReplica(argv[1]);
  tallymark::Monitor second = StartReplica(argv[1]);
  if (!Predict(first, "a", 0.9) || !Predict(second, "b", 0.2) || !Label(second, "a", 1) ||
      !Label(first, "b", 0))
    return 1;
  const tallymark::Result result = first.Total().Compute().value();
  std::cout << "roc_auc " << result.whole.reports.total.Get("roc_auc").value() << '\n';
}
