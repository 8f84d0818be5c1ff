#include "tallymark/monitor.h"
#include "tallymark/prometheus.h"

namespace tallymark {

absl::StatusOr<std::shared_ptr<PrometheusCollector>> PrometheusCollector::Create(
    Monitor& monitor, CollectorOptions options) {
  if (options.join != nullptr)
    return absl::InvalidArgumentError("a monitor has its own label join, so leave `join` unset");
  const std::vector<absl::Duration> spans(options.spans.begin(), options.spans.end());
  if (absl::Status seen = monitor.Look(spans, options.delay).status();
      absl::IsInvalidArgument(seen))
    return seen;
  const auto starts = std::make_shared<CounterStarts>();
  return std::make_shared<PrometheusCollector>(
      [&monitor, spans, options = std::move(options), starts] {
        if (options.clock) monitor.AdvanceTo(options.clock());
        absl::StatusOr<Monitor::View> view = monitor.Look(spans, options.delay);
        // Only a store can fail now. Counters of zero would look like a reset, so none are shown.
        if (!view.ok()) {
          StoreStatus store = monitor.store_status().value_or(StoreStatus());
          store.error = view.status();
          auto families = Exposition{.windows = {}, .sums = {}, .store = store}.Families(
              options.prefix, options.labels);
          std::erase_if(families, [](const prometheus::MetricFamily& family) {
            return !family.name.ends_with("_store_up");
          });
          return families;
        }
        if (options.await_checkpoint > absl::ZeroDuration())
          monitor.AwaitCheckpoint(options.await_checkpoint);
        if (!options.shares_target) starts->Apply(view->sums);
        return Exposition::Of(*std::move(view), options.clock ? options.clock() : absl::Now())
            .Families(options.prefix, options.labels);
      });
}

}  // namespace tallymark
