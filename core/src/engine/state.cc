#include "tallymark/internal/state.h"

#include <algorithm>
#include <array>
#include <utility>

#include "engine/class_screening.h"
#include "engine/config.h"
#include "engine/screening.h"
#include "exact/default_float_mode.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// A service holds thousands of accumulators that see few rows each. Only one
// that has taken this many single rows is worth a buffer.
constexpr uint32_t kAddsBeforeBuffering = 128;

[[gnu::noinline]] std::optional<Rejection> Refusal(const Settings& settings, double truth,
                                                   double prediction, double weight) {
  return WhyBad(settings, truth, prediction, weight);
}

constexpr size_t kFewRows = 32;

// For at most kFewRows.
size_t AddEach(State& state, const Column& truths, const Column& predictions,
               const Column& weights) {
  std::array<std::array<double, kFewRows>, 3> copies;
  const auto read = [](const Column& column, std::array<double, kFewRows>& copy) {
    if (column.doubles() != nullptr || !column.present()) return column.doubles();
    column.Read(0, column.size(), copy.data());
    return std::as_const(copy).data();
  };
  const double* y = read(truths, copies[0]);
  const double* p = read(predictions, copies[1]);
  const double* w = read(weights, copies[2]);
  size_t accepted = 0;
  for (size_t row = 0; row < truths.size(); ++row)
    accepted += state.Add(y[row], p[row], weights.present() ? w[row] : 1) ? 1 : 0;
  return accepted;
}

// What any formula gives, with no NaN left and each gap explained.
MetricValue Settled(MetricValue result) {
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

struct State::Buffer {
  static constexpr size_t kRows = 128;

  size_t size = 0;
  std::array<double, kRows> truths, predictions, weights;
  std::vector<double> rivals;  // empty unless the rows are paired
};

std::span<const MetricInfo> MetricsOf(const Catalog& catalog) { return catalog.metrics; }

State::State(std::shared_ptr<const Config> config)
    : config_(std::move(config)), set_(config_->catalog->make_set()) {
  set_->Select(config_->metrics, config_->settings);
}

State::State(const Catalog& catalog)
    : State(std::make_shared<const Config>(Config::Default(catalog))) {}

absl::StatusOr<State> State::Create(absl::StatusOr<Config> config) {
  if (!config.ok()) return config.status();
  return State(std::make_shared<const Config>(*std::move(config)));
}

absl::StatusOr<State> State::Create(const Catalog& catalog, const RegressionOptions& options) {
  return Create(Config::From(catalog, SettingsOf(options), options.metrics));
}

absl::StatusOr<State> State::Create(const Catalog& catalog, const BinaryOptions& options) {
  return Create(Config::From(catalog, SettingsOf(options), options.metrics));
}

absl::StatusOr<State> State::Create(const Catalog& catalog, const MulticlassOptions& options) {
  return Create(Config::From(catalog, SettingsOf(options), options.metrics));
}

State::State(const State& other)
    : config_(other.config_),
      set_(other.set_->Clone()),
      rows_(other.rows_),
      rejected_(other.rejected_) {
  AddBufferedRowsOf(other);
}

State::State(State&& other) noexcept = default;
State& State::operator=(const State& other) { return *this = State(other); }
State& State::operator=(State&& other) noexcept = default;
State::~State() = default;

const Settings& State::settings() const { return config_->settings; }

std::optional<Rejection> State::Check(double truth, double prediction, double weight) const {
  // GCC would build a plain std::nullopt in pieces, and stall on reading it back whole.
  static constexpr std::optional<Rejection> kGood;
  if (IsGoodRow(settings(), truth, prediction, weight)) return kGood;
  return Refusal(settings(), truth, prediction, weight);
}

bool State::Add(double truth, double prediction, double weight) {
  if (!IsGoodRow(config_->settings, truth, prediction, weight)) [[unlikely]] {
    Reject(WhyBad(config_->settings, truth, prediction, weight));
    return false;
  }
  ++rows_;
  if (buffer_ == nullptr) {
    AddUnbuffered(truth, prediction, weight);
  } else {
    AddToBuffer(truth, prediction, weight);
  }
  return true;
}

std::optional<Rejection> State::Check(const PairedRow& row) const {
  return CheckPair(settings(), row.truth, row.a, row.b, row.weight);
}

bool State::Add(const PairedRow& row) {
  if (const std::optional<Rejection> reason = Check(row)) {
    Reject(*reason);
    return false;
  }
  ++rows_;
  if (buffer_ == nullptr) {
    AddUnbuffered(row.truth, row.a, row.weight, std::array{row.b});
  } else {
    buffer_->rivals.resize(Buffer::kRows);
    buffer_->rivals[buffer_->size] = row.b;
    AddToBuffer(row.truth, row.a, row.weight);
  }
  return true;
}

inline void State::AddToBuffer(double truth, double prediction, double weight) {
  Buffer& buffer = *buffer_;
  buffer.truths[buffer.size] = truth;
  buffer.predictions[buffer.size] = prediction;
  buffer.weights[buffer.size] = weight;
  if (++buffer.size == Buffer::kRows) {
    AddBufferedRowsOf(*this);
    buffer.size = 0;
  }
}

[[gnu::noinline]] void State::AddUnbuffered(double truth, double prediction, double weight,
                                            Column rival) {
  Feed(settings(), {std::array{truth}, std::array{prediction}, std::array{weight}, rival}, *set_);
  CountUnbufferedAdd();
}

void State::CountUnbufferedAdd() {
  if (++unbuffered_adds_ == kAddsBeforeBuffering) buffer_ = std::make_unique<Buffer>();
}

bool State::HasBufferedRows() const { return buffer_ != nullptr && buffer_->size > 0; }

void State::AddBufferedRowsOf(const State& source) {
  if (!source.HasBufferedRows()) return;
  const Buffer& buffer = *source.buffer_;
  const auto filled = [&](const auto& column) { return std::span(column).first(buffer.size); };
  Feed(settings(),
       {filled(buffer.truths), filled(buffer.predictions), filled(buffer.weights),
        settings().paired ? filled(buffer.rivals) : Column()},
       *set_);
}

void State::Compact() {
  AddBufferedRowsOf(*this);
  buffer_.reset();
  unbuffered_adds_ = 0;
}

size_t State::AddBatch(Column truths, Column predictions, Column weights, Column rivals) {
  if (predictions.size() != truths.size() ||
      (weights.present() && weights.size() != truths.size()) ||
      (settings().paired && rivals.size() != truths.size())) {
    rejected_[Rejection::kUnequalLengths] +=
        std::max({truths.size(), predictions.size(), weights.size(), rivals.size()});
    return 0;
  }
  // A block has a cost of its own, so a few rows are better off in the buffer. Until there
  // is one, they count as one single row does.
  if (truths.size() <= kFewRows && !settings().paired) {
    if (buffer_ != nullptr) return AddEach(*this, truths, predictions, weights);
    CountUnbufferedAdd();
  }
  return CountBatch(truths.size(), Feed(settings(), {truths, predictions, weights, rivals}, *set_));
}

size_t State::AddBatch(std::span<const ClassRow> rows) {
  return CountBatch(rows.size(), Feed(settings(), rows, *set_));
}

std::optional<Rejection> State::Check(const ClassRow& row) const {
  return CheckClassRow(settings(), row);
}

size_t State::CountBatch(size_t rows, const Rejections& rejected) {
  const size_t accepted = rows - rejected.total();
  rows_ += accepted;
  rejected_ += rejected;
  return accepted;
}

absl::Status State::Merge(const State& other) {
  if (this == &other) return Merge(State(other));
  TALLYMARK_RETURN_IF_ERROR(config_->Matches(*other.config_));
  TALLYMARK_RETURN_IF_ERROR(
      CheckRowLimit(rows_ + rejected_.total() + other.rows_ + other.rejected_.total()));
  const DefaultFloatMode mode;
  const StatisticList ours = set_->Statistics();
  const StatisticList theirs = other.set_->Statistics();
  for (size_t i = 0; i < ours.size(); ++i) ours[i]->Merge(*theirs[i]);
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
  const StatisticList ours = rest.set_->Statistics();
  const StatisticList theirs = other.set_->Statistics();
  for (size_t i = 0; i < ours.size(); ++i) {
    TALLYMARK_RETURN_IF_ERROR(
        InContext(Cat("cannot subtract from ", ours[i]->id()), ours[i]->Subtract(*theirs[i])));
  }
  if (rest.ImpossibleStatistic()) return not_held();
  *this = std::move(rest);
  return absl::OkStatus();
}

std::optional<std::string_view> State::ImpossibleStatistic() const {
  for (const AnyStatistic* statistic : set_->Statistics()) {
    if (!statistic->CouldHold(rows_)) return statistic->id();
  }
  return std::nullopt;
}

absl::StatusOr<State> State::Narrow(const std::vector<std::string>& metrics) const {
  absl::StatusOr<Config> config = config_->Narrow(metrics);
  if (!config.ok()) return config.status();
  State narrow(*this);
  narrow.config_ = std::make_shared<const Config>(*std::move(config));
  narrow.set_->Select(narrow.config_->metrics, settings());
  return narrow;
}

AnyStatistic* State::Find(std::string_view id) const {
  for (AnyStatistic* statistic : set_->Statistics()) {
    if (statistic->id() == id) return statistic;
  }
  return nullptr;
}

Sums State::ComputeSums() const {
  if (HasBufferedRows()) return State(*this).ComputeSums();
  const DefaultFloatMode mode;
  Sums sums = {rows_, rejected_, {}};
  for (const AnyStatistic* statistic : set_->Statistics()) statistic->Export(sums);
  return sums;
}

Report State::Compute() const {
  if (HasBufferedRows()) return State(*this).Compute();
  const DefaultFloatMode mode;
  Report report = {settings().task, rows_, rejected_, {}};
  report.metrics.reserve(config_->metrics.size());
  Reading reading(settings());
  for (const size_t metric : config_->metrics) {
    report.metrics.push_back(
        {Settled(set_->Compute(metric, reading)), config_->catalog->metrics[metric]});
  }
  report.confidence = settings().confidence;
  for (const AnyStatistic* statistic : set_->Statistics()) statistic->Describe(report);
  return report;
}

}  // namespace tallymark::internal
