// A state as a value: making, copying, merging and reading it.

#include "tallymark/internal/state.h"

#include <algorithm>
#include <utility>

#include "engine/config.h"
#include "engine/row_buffer.h"
#include "exact/default_float_mode.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// What any formula gives, with no NaN left and each gap explained.
MetricValue Explained(MetricValue result) {
  if (result.value && IsNan(*result.value)) {
    result.value.reset();
    result.note = MetricValue::Undefined("its formula gives NaN").note;
  }
  if (!result.value || !IsFinite(*result.value)) {
    if (result.value && !result.note.starts_with("infinite"))
      result.Remark("infinite: beyond the range of a double");
    result.interval.reset();
  } else if (result.interval && IsFinite(result.interval->lower + result.interval->upper)) {
    // Rounding must not leave the value outside.
    result.interval->lower = std::min(result.interval->lower, *result.value);
    result.interval->upper = std::max(result.interval->upper, *result.value);
  } else if (!result.interval_method.empty()) {
    result.interval.reset();
    result.Remark("no interval: the rows are too few, too alike or too extreme");
  }
  return result;
}

}  // namespace

State::State(std::shared_ptr<const Config> config) : config_(std::move(config)) {
  statistics_.reserve(config_->statistics.size());
  for (const StatisticType* type : config_->statistics)
    statistics_.push_back(type->make(config_->settings));
}

State::State(const TaskInfo& task) : State(std::make_shared<const Config>(Config::Default(task))) {}

absl::StatusOr<State> State::Create(absl::StatusOr<Config> config) {
  if (!config.ok()) return config.status();
  return State(std::make_shared<const Config>(*std::move(config)));
}

absl::StatusOr<State> State::Create(const TaskInfo& task, const NamedOptions& options) {
  return Create(Config::From(task, options));
}

State::State(const State& other)
    : config_(other.config_), rows_(other.rows_), rejected_(other.rejected_) {
  statistics_.reserve(other.statistics_.size());
  for (const auto& statistic : other.statistics_) statistics_.push_back(statistic->Clone());
  AddBufferedRowsOf(other);
}

State::State(State&& other) noexcept = default;
State& State::operator=(const State& other) { return *this = State(other); }
State& State::operator=(State&& other) noexcept = default;
State::~State() = default;

const Settings& State::settings() const { return config_->settings; }

std::vector<MetricInfo> State::metrics() const {
  std::vector<MetricInfo> chosen;
  chosen.reserve(config_->metrics.size());
  for (const Config::Metric& metric : config_->metrics)
    chosen.push_back(config_->task().metrics.infos[metric.index]);
  return chosen;
}

absl::Status State::Merge(const State& other) {
  if (this == &other) return Merge(State(other));
  TALLYMARK_RETURN_IF_ERROR(config_->Matches(*other.config_));
  TALLYMARK_RETURN_IF_ERROR(
      CheckRowLimit(rows_ + rejected_.total() + other.rows_ + other.rejected_.total()));
  const DefaultFloatMode mode;
  for (size_t i = 0; i < statistics_.size(); ++i) statistics_[i]->Merge(*other.statistics_[i]);
  AddBufferedRowsOf(other);
  rows_ += other.rows_;
  rejected_ += other.rejected_;
  return absl::OkStatus();
}

absl::Status State::Subtract(const State& other) {
  if (other.HasBufferedRows()) return Subtract(State(other));
  TALLYMARK_RETURN_IF_ERROR(config_->Matches(*other.config_));
  const auto not_held = [] {
    return absl::FailedPreconditionError(
        "cannot subtract: the other state has rows that this one lacks");
  };
  State rest(*this);
  if (other.rows_ > rows_) return not_held();
  rest.rows_ -= other.rows_;
  for (size_t reason = 0; reason < kRejectionNames.size(); ++reason) {
    if (other.rejected_.counts[reason] > rejected_.counts[reason]) return not_held();
    rest.rejected_.counts[reason] -= other.rejected_.counts[reason];
  }
  const DefaultFloatMode mode;
  for (size_t i = 0; i < statistics_.size(); ++i) {
    if (const absl::Status status = rest.statistics_[i]->Subtract(*other.statistics_[i]);
        !status.ok())
      return InContext(Cat("cannot subtract from ", statistics_[i]->id()), status);
  }
  if (rest.ImpossibleStatistic()) return not_held();
  *this = std::move(rest);
  return absl::OkStatus();
}

std::optional<std::string_view> State::ImpossibleStatistic() const {
  for (const auto& statistic : statistics_) {
    if (!statistic->CouldHold(rows_)) return statistic->id();
  }
  return std::nullopt;
}

absl::StatusOr<State> State::Narrow(const std::vector<std::string>& metrics) const {
  absl::StatusOr<Config> config = config_->Narrow(metrics);
  if (!config.ok()) return config.status();
  State narrow(*this);
  narrow.config_ = std::make_shared<const Config>(*std::move(config));
  std::erase_if(narrow.statistics_, [&](const auto& statistic) {
    return std::ranges::count(narrow.config_->statistics, statistic->id(), &StatisticType::id) == 0;
  });
  return narrow;
}

AnyStatistic* State::Find(std::string_view id) const {
  for (const auto& statistic : statistics_) {
    if (statistic->id() == id) return statistic.get();
  }
  return nullptr;
}

Sums State::ComputeSums() const {
  if (HasBufferedRows()) return State(*this).ComputeSums();
  const DefaultFloatMode mode;
  Sums sums = {rows_, rejected_, {}};
  for (const auto& statistic : statistics_) statistic->Export(sums);
  return sums;
}

Report State::Compute() const {
  if (HasBufferedRows()) return State(*this).Compute();
  const DefaultFloatMode mode;
  Report report = {settings().task, rows_, rejected_, {}};
  report.metrics.reserve(config_->metrics.size());
  Reading reading(settings());
  const MetricTable& table = config_->task().metrics;
  absl::InlinedVector<const AnyStatistic*, 16> arguments;
  for (const Config::Metric& metric : config_->metrics) {
    const MetricFormulas& formulas = table.formulas[metric.index];
    arguments.clear();
    for (const size_t place : metric.needs) arguments.push_back(statistics_[place].get());
    MetricValue result = formulas.value.compute(arguments.data(), reading);
    if (settings().confidence && formulas.interval.compute != nullptr) {
      result.interval_method = formulas.interval_method;
      if (result.value) {
        result.interval =
            formulas.interval.compute(arguments.data() + formulas.value.needs.size(), reading);
      }
    }
    report.metrics.push_back({Explained(std::move(result)), table.infos[metric.index]});
  }
  report.task_info = settings().task_info;
  report.confidence = settings().confidence;
  for (const auto& statistic : statistics_) statistic->Describe(report);
  return report;
}

}  // namespace tallymark::internal
