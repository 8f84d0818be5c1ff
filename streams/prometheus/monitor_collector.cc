#include "tallymark/monitor.h"
#include "tallymark/prometheus.h"

namespace tallymark {

absl::StatusOr<std::shared_ptr<PrometheusCollector>> PrometheusCollector::Create(
    Monitor& monitor, CollectorOptions options) {
  if (options.join != nullptr)
    return absl::InvalidArgumentError("a monitor has its own label join, so leave `join` unset");
  const std::vector<absl::Duration> spans(options.spans.begin(), options.spans.end());
  TALLYMARK_RETURN_IF_ERROR(monitor.Look(spans, options.delay).status());
  const auto starts = std::make_shared<CounterStarts>();
  return std::make_shared<PrometheusCollector>([&monitor, spans, options, starts] {
    if (options.clock) monitor.AdvanceTo(options.clock());
    Monitor::View view = *monitor.Look(spans, options.delay);
    if (options.await_checkpoint > absl::ZeroDuration())
      monitor.AwaitCheckpoint(options.await_checkpoint);
    starts->Apply(view.sums);
    return Exposition{std::move(view.windows), std::move(view.sums), view.join}.Families(
        options.prefix);
  });
}

}  // namespace tallymark
