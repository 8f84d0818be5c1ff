// The parts that a service needs to report its own error, when labels arrive after predictions.

#include <tallymark/label_join.h>
#include <tallymark/prometheus.h>
#include <tallymark/recorder.h>
#include <tallymark/regression.h>
#include <tallymark/sliced.h>
#include <tallymark/windowed.h>

#include <iostream>
#include <string>

int main() {
  using Slices = tallymark::Sliced<tallymark::Regression>;
  const Slices by_model = Slices::Create({.keys = {"model"}, .max_slices = 20}).value();
  const absl::Duration wait = absl::Minutes(10);
  const tallymark::WindowOptions hour = {
      .window = absl::Hours(1), .step = absl::Minutes(1), .lateness = wait};
  tallymark::Recorder quality(tallymark::Windowed<Slices>::Create(hour, by_model).value());

  const auto record = [&](const tallymark::Prediction& prediction, double truth) {
    quality.Add(prediction.time, prediction.key, truth, prediction.value);
  };
  tallymark::LabelJoin join = tallymark::LabelJoin::Create({.wait = wait}, record).value();

  const tallymark::CollectorOptions shown = {.spans = {absl::Minutes(15), absl::Hours(1)},
                                             .join = &join};
  const auto collector = tallymark::PrometheusCollector::Create(quality, shown).value();

  // When model v1 predicts 290:
  join.AddPrediction("request-1", {absl::Now(), 290.0, {"v1"}});
  // When the truth turns out to be 300:
  join.AddLabel("request-1", absl::Now(), 300.0);
  // When Prometheus scrapes. Send the page as tallymark::kPrometheusContentType.
  const std::string page = tallymark::PrometheusText(collector->Collect());

  const tallymark::Report last_hour = quality.Snapshot().Current().state.Compute().total;
  std::cout << "mae " << last_hour.Get("mae").value() << '\n' << page;
}
