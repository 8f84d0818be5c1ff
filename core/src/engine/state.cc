// A state as a value: making, copying, merging and reading it.

#include "tallymark/internal/state.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "engine/cluster_groups.h"
#include "engine/config.h"
#include "engine/jackknife.h"
#include "exact/default_float_mode.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// Leaves no NaN in what a formula gave, and explains each gap.
void Explain(MetricValue& result) {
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
}

SharedStatistics BlankStatistics(const Config& config) {
  Statistics statistics;
  statistics.reserve(config.statistics.size());
  for (const StatisticType* type : config.statistics)
    statistics.push_back(type->make(*type, config.settings));
  if (config.settings.cluster) statistics.push_back(std::make_unique<ClusterGroups>(statistics));
  return SharedStatistics(std::move(statistics));
}

AnyStatistic* FindIn(const Statistics& statistics, std::string_view id) {
  const auto found = std::ranges::find(statistics, id, &AnyStatistic::id);
  return found != statistics.end() ? found->get() : nullptr;
}

// The arguments are the statistics that the value needs, and then those that its interval needs.
MetricValue Evaluate(const MetricFormulas& formulas, const AnyStatistic* const* arguments,
                     Reading& reading) {
  const Settings& settings = reading.settings();
  MetricValue result = formulas.value.compute(arguments, reading);
  if (settings.confidence && !settings.cluster && formulas.interval.compute != nullptr) {
    result.interval_method = formulas.interval_method;
    if (result.value)
      result.interval = formulas.interval.compute(arguments + formulas.value.needs.size(), reading);
  }
  Explain(result);
  return result;
}

// Gives each output the figures that it does not have yet, and lists their formulas.
void AddToOutputs(const MetricTable& figures, const Statistics& statistics, Reading& reading,
                  Report& report, std::vector<const MetricFormulas*>& added) {
  const Settings& settings = reading.settings();
  for (size_t figure = 0; figure < figures.infos.size(); ++figure) {
    if (report.outputs.empty()) {
      report.output_kind = settings.output_kind;
      for (const std::string& name : settings.outputs) report.outputs.push_back({name});
    }
    const MetricInfo& info = figures.infos[figure];
    if (std::ranges::any_of(report.outputs.front().metrics,
                            [&](const Report::Entry& had) { return had.info.name == info.name; }))
      continue;
    const MetricFormulas& formulas = *added.emplace_back(&figures.formulas[figure]);
    std::vector<const AnyStatistic*> arguments;
    for (const auto needs : {formulas.value.needs, formulas.interval.needs}) {
      for (const StatisticType* type : needs) arguments.push_back(FindIn(statistics, type->id));
    }
    for (size_t place = 0; place < report.outputs.size(); ++place) {
      report.outputs[place].metrics.push_back(
          {Evaluate(formulas, arguments.data(), reading.OfOutput(place)), info});
    }
  }
}

}  // namespace

State::State(std::shared_ptr<const Config> config)
    : statistics_(BlankStatistics(*config)), config_(std::move(config)) {}

State::State(const TaskInfo& task) : State(Default(task)) {}

// A Config takes microseconds to work out, so those of the library's own tasks are made only once.
State State::Default(const TaskInfo& task) {
  static constexpr auto kMake = [](const TaskInfo* info) {
    return State(std::make_shared<const Config>(Config::Default(*info)));
  };
  static const std::vector<State>* const made = [] {
    auto* states = new std::vector<State>;
    std::ranges::transform(Tasks(), std::back_inserter(*states), kMake);
    return states;
  }();
  for (const State& state : *made) {
    if (&state.config_->task() == &task) return state;
  }
  return kMake(&task);
}

absl::StatusOr<State> State::Create(absl::StatusOr<Config> config) {
  if (!config.ok()) return config.status();
  return State(std::make_shared<const Config>(*std::move(config)));
}

absl::StatusOr<State> State::Create(const TaskInfo& task, const NamedOptions& options) {
  return Create(Config::From(task, options));
}

const Statistics& State::statistics() const {
  if (!buffer_.IsBorrowed()) return statistics_.get();
  return with_borrowed_rows_.Get([this] { return StatisticsOfAllRows(); }).get();
}

Statistics& State::mutable_statistics() {
  if (buffer_.IsBorrowed()) Flush();
  return statistics_.Mutable();
}

SharedStatistics State::StatisticsOfAllRows() const {
  SharedStatistics all = statistics_;
  if (buffer_.size() > 0) AddBufferedRowsTo(all.Mutable());
  return all;
}

const Settings& State::settings() const { return config_->settings; }

std::vector<MetricInfo> State::metrics() const {
  std::vector<MetricInfo> chosen;
  chosen.reserve(config_->metrics.size());
  for (const Config::Metric& metric : config_->metrics) chosen.push_back(*metric.info);
  return chosen;
}

absl::Status State::Merge(const State& other) {
  if (this == &other) return Merge(State(other));
  TALLYMARK_RETURN_IF_ERROR(config_->Matches(*other.config_));
  TALLYMARK_RETURN_IF_ERROR(CheckRowLimit(
      rows_ + rejected_.total() + rejected_.ignored + other.rows_ + other.rejected_.total() +
      other.rejected_.ignored + rejected_.estimated + other.rejected_.estimated));
  if (!other.statistics_.IsBlank()) {
    if (statistics_.IsBlank() && !buffer_.IsBorrowed()) {
      statistics_ = other.statistics_;
    } else {
      const DefaultFloatMode mode;
      const Statistics& ours = mutable_statistics();
      for (size_t i = 0; i < ours.size(); ++i) ours[i]->Merge(*other.statistics_.get()[i]);
    }
  }
  if (other.buffer_.size() > 0) other.AddBufferedRowsTo(mutable_statistics());
  rows_ += other.rows_;
  rejected_ += other.rejected_;
  clipped_ += other.clipped_;
  return absl::OkStatus();
}

absl::Status State::Subtract(const State& other) {
  TALLYMARK_RETURN_IF_ERROR(config_->Matches(*other.config_));
  const auto not_held = [] {
    return absl::FailedPreconditionError(
        "cannot subtract: the other state has rows that this one lacks");
  };
  // A failure must change nothing, and a user's statistic may fail halfway.
  State rest(*this);
  if (other.rows_ > rows_ || other.rejected_.ignored > rejected_.ignored ||
      other.clipped_ > clipped_ || other.rejected_.estimated > rejected_.estimated)
    return not_held();
  for (size_t reason = 0; reason < kRejectionNames.size(); ++reason) {
    if (other.rejected_.counts[reason] > rejected_.counts[reason]) return not_held();
  }
  rest.rows_ -= other.rows_;
  rest.rejected_ -= other.rejected_;
  rest.clipped_ -= other.clipped_;
  const DefaultFloatMode mode;
  const SharedStatistics taken = other.StatisticsOfAllRows();
  const Statistics& left = rest.mutable_statistics();
  for (size_t i = 0; i < left.size(); ++i) {
    if (const absl::Status status = left[i]->Subtract(*taken.get()[i]); !status.ok())
      return InContext(Cat("cannot subtract from ", left[i]->id()), status);
  }
  if (rest.clipped_ > rest.rows_ || rest.ImpossibleStatistic()) return not_held();
  *this = std::move(rest);
  return absl::OkStatus();
}

std::optional<std::string_view> State::ImpossibleStatistic() const {
  const bool counts_apart = config_->task().estimate == Estimate::kBeside;
  for (const auto& statistic : statistics()) {
    const bool is_apart = counts_apart && IsEstimate(statistic->id());
    if (!statistic->CouldHold(is_apart ? rejected_.estimated : rows_)) return statistic->id();
  }
  return std::nullopt;
}

absl::StatusOr<State> State::Narrow(const std::vector<std::string>& metrics) const {
  // A container narrows its parts in turn. They share one Config, which is large if it has edges.
  thread_local std::weak_ptr<const Config> latest_wide, latest_narrow;
  thread_local std::vector<std::string> latest_metrics;
  const std::shared_ptr<const Config> known =
      latest_wide.lock() == config_ && latest_metrics == metrics ? latest_narrow.lock() : nullptr;
  absl::StatusOr<State> narrow = known != nullptr ? State(known) : Create(config_->Narrow(metrics));
  if (!narrow.ok()) return narrow;
  latest_wide = config_;
  latest_narrow = narrow->config_;
  latest_metrics = metrics;
  const SharedStatistics all = StatisticsOfAllRows();
  Statistics& kept = narrow->mutable_statistics();
  for (size_t place = 0; place < narrow->config_->statistics.size(); ++place)
    kept[place] = FindIn(all.get(), kept[place]->id())->Clone();
  if (ClusterGroups* groups = ClusterGroups::In(kept))
    groups->NarrowFrom(*ClusterGroups::In(all.get()));
  narrow->rows_ = rows_;
  narrow->rejected_ = rejected_;
  narrow->clipped_ = clipped_;
  return narrow;
}

AnyStatistic* State::Find(std::string_view id) const { return FindIn(statistics(), id); }

AnyStatistic* State::Find(std::string_view id) { return FindIn(mutable_statistics(), id); }

Sums State::ComputeSums() const {
  const SharedStatistics all = StatisticsOfAllRows();
  const DefaultFloatMode mode;
  Sums sums = {rows_, rejected_, {}};
  for (const auto& statistic : all.get()) statistic->Export(sums);
  if (settings().ignore)
    sums.totals.emplace_back("ignored_rows", static_cast<double>(rejected_.ignored));
  if (settings().clip) sums.totals.emplace_back("clipped_rows", static_cast<double>(clipped_));
  if (config_->task().estimate == Estimate::kBeside)
    sums.totals.emplace_back("estimated_rows", static_cast<double>(rejected_.estimated));
  return sums;
}

void State::CountIn(Report& report) const {
  report.rows = rows_;
  report.rejected = rejected_;
  if (settings().ignore) report.ignored = rejected_.ignored;
  if (settings().clip) report.clipped = clipped_;
  if (config_->task().estimate == Estimate::kBeside) report.estimated_rows = rejected_.estimated;
}

Report State::Compute() const {
  const SharedStatistics all = StatisticsOfAllRows();
  const DefaultFloatMode mode;
  Report report = {settings().task, 0, {}, {}};
  CountIn(report);
  report.metrics.reserve(config_->metrics.size());
  Reading reading(settings());
  absl::InlinedVector<const AnyStatistic*, 16> arguments;
  std::vector<const MetricFormulas*> of_outputs;
  for (const Config::Metric& metric : config_->metrics) {
    const MetricFormulas& formulas = *metric.formulas;
    arguments.clear();
    for (const size_t place : metric.needs) arguments.push_back(all.get()[place].get());
    report.metrics.push_back({Evaluate(formulas, arguments.data(), reading), *metric.info});
    if (!formulas.each_output.infos.empty())
      AddToOutputs(formulas.each_output, all.get(), reading, report, of_outputs);
  }
  if (settings().cluster) Jackknife(*config_, all.get(), of_outputs, report);
  report.task_info = settings().task_info;
  report.confidence = settings().confidence;
  for (const auto& statistic : all.get()) statistic->Describe(report);
  return report;
}

}  // namespace tallymark::internal
