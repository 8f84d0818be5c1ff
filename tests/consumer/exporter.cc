#include <tallymark/prometheus.h>
#include <tallymark/regression.h>

int main() {
  tallymark::Recorder recorder(
      *tallymark::Windowed<tallymark::Regression>::Create({absl::Hours(1)}));
  recorder.Add(absl::Now(), 3.0, 2.5);
  const std::string page = tallymark::PrometheusText(
      tallymark::PrometheusCollector::Create(recorder).value()->Collect());
  return page.find("tallymark_rows_total{scope=\"total\"} 1") != std::string::npos ? 0 : 1;
}
