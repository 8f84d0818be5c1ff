// Doubles are compared by their bits, which no floating-point mode can disturb.

#include "engine/settings.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "exact/double_bits.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();

absl::Status Require(bool holds, std::string_view option, std::string_view rule, auto value) {
  if (holds) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat(option, " must be ", rule, ", but is ", value));
}

bool IsTweediePower(double power) {
  return MagnitudeBits(power) <= Bits(100) &&
         (IsZero(power) || (Bits(power) & kSignBit) != 0 || Bits(power) >= Bits(1));
}

absl::Status CheckThreshold(const Settings& s) {
  if (s.score_kind == ScoreKind::kLabel && Bits(s.threshold) != Bits(0.5))
    return absl::InvalidArgumentError("a threshold needs scores, not predicted labels");
  if (IsNan(s.threshold)) return absl::InvalidArgumentError("the threshold is not a number");
  // Infinity is the one threshold at which a probability of 1 is negative.
  if (s.score_kind == ScoreKind::kProbability && !IsBetweenZeroAnd(1, s.threshold) &&
      Bits(s.threshold) != kInfinityBits) {
    return absl::InvalidArgumentError(
        Cat("the threshold ", s.threshold, " is not a probability, from 0 to 1"));
  }
  return absl::OkStatus();
}

absl::Status CheckClasses(const Settings& s) {
  if (s.score_kind == ScoreKind::kLabel && !s.classes.empty())
    return absl::InvalidArgumentError("classes are listed only for scores");
  if (s.score_kind != ScoreKind::kLabel && s.classes.size() < 2)
    return absl::InvalidArgumentError("scores need at least 2 classes");
  TALLYMARK_RETURN_IF_ERROR(Require(s.classes.size() <= kMaxClasses, "the number of classes",
                                    Cat("at most ", kMaxClasses), s.classes.size()));
  if (!s.classes.empty() && s.classes.front().empty())
    return absl::InvalidArgumentError("a class has no name");
  if (const auto twice = std::adjacent_find(s.classes.begin(), s.classes.end());
      twice != s.classes.end()) {
    return absl::InvalidArgumentError(Cat("the class ", Quoted(*twice), " is named twice"));
  }
  return absl::OkStatus();
}

// Adds the options that every task has.
absl::StatusOr<Settings> WithCommon(Settings settings, const auto& options) {
  settings.bins = options.bins;
  settings.confidence = options.confidence;
  if (options.intervals && !options.confidence) settings.confidence = kDefaultConfidence;
  return Checked(std::move(settings));
}

}  // namespace

Settings DefaultSettings(Task task) {
  return {.task = task,
          .score_kind = task == Task::kMulticlass ? ScoreKind::kLabel : ScoreKind::kProbability};
}

absl::StatusOr<Settings> Checked(Settings s) {
  std::sort(s.classes.begin(), s.classes.end());
  for (double* option : {&s.threshold, &s.beta, &s.quantile, &s.tweedie_power}) {
    if (IsZero(*option)) *option = 0;
  }
  const double confidence = s.confidence.value_or(kDefaultConfidence);
  for (const absl::Status& status : {
           s.task == Task::kMulticlass ? CheckClasses(s) : CheckThreshold(s),
           Require(IsBetweenZeroAnd(kLargest, s.beta), "beta", "finite and not negative", s.beta),
           Require(s.bins >= 2 && s.bins <= kMaxBins, "bins", Cat("from 2 to ", kMaxBins), s.bins),
           Require(s.top_k > 0, "top_k", "at least 1", s.top_k),
           Require(s.calibration_bins >= 1 && s.calibration_bins <= kMaxCalibrationBins,
                   "calibration_bins", Cat("from 1 to ", kMaxCalibrationBins), s.calibration_bins),
           Require(!IsZero(confidence) && Bits(confidence) < Bits(1), "confidence",
                   "between 0 and 1, such as 0.95", confidence),
           Require(IsBetweenZeroAnd(1, s.quantile), "quantile", "from 0 to 1", s.quantile),
           Require(!IsZero(s.huber_delta) && IsBetweenZeroAnd(kLargest, s.huber_delta),
                   "huber_delta", "positive and finite", s.huber_delta),
           Require(IsTweediePower(s.tweedie_power), "tweedie_power",
                   "from -100 to 0, or from 1 to 100", s.tweedie_power),
       }) {
    TALLYMARK_RETURN_IF_ERROR(status);
  }
  return s;
}

absl::StatusOr<Settings> SettingsOf(const RegressionOptions& options) {
  return WithCommon({.task = Task::kRegression,
                     .quantile = options.quantile,
                     .huber_delta = options.huber_delta,
                     .tweedie_power = options.tweedie_power},
                    options);
}

absl::StatusOr<Settings> SettingsOf(const BinaryOptions& options) {
  const bool bounded =
      options.score_kind == ScoreKind::kProbability || options.score_kind == ScoreKind::kLabel;
  return WithCommon({.task = Task::kBinary,
                     .score_kind = options.score_kind,
                     .threshold = options.threshold.value_or(bounded ? 0.5 : 0),
                     .beta = options.beta,
                     .calibration_bins = options.calibration_bins},
                    options);
}

absl::StatusOr<Settings> SettingsOf(const MulticlassOptions& options) {
  const ScoreKind usual = options.classes.empty() ? ScoreKind::kLabel : ScoreKind::kProbability;
  return WithCommon({.task = Task::kMulticlass,
                     .score_kind = options.score_kind.value_or(usual),
                     .top_k = options.top_k,
                     .classes = options.classes,
                     .calibration_bins = options.calibration_bins},
                    options);
}

std::vector<std::string> Differences(const Settings& a, const Settings& b) {
  std::vector<std::string> found;
  const auto add = [&](std::string_view what, const auto& ours, const auto& theirs) {
    found.emplace_back(Message(StatesDiffer(what, ours, theirs)));
  };
  if (a.score_kind != b.score_kind) add("score kind", Name(a.score_kind), Name(b.score_kind));
  for (const auto& option : kRealOptions) {
    if (Bits(a.*option.value) != Bits(b.*option.value))
      add(option.name, a.*option.value, b.*option.value);
  }
  for (const auto& option : kWholeOptions) {
    if (a.*option.value != b.*option.value) add(option.name, a.*option.value, b.*option.value);
  }
  if (Bits(a.confidence.value_or(0)) != Bits(b.confidence.value_or(0))) {
    const auto text = [](const Settings& s) {
      return s.confidence ? Cat("confidence ", *s.confidence) : "none";
    };
    add("intervals", text(a), text(b));
  }
  if (a.classes != b.classes) {
    std::vector<std::string> unshared;
    std::set_symmetric_difference(a.classes.begin(), a.classes.end(), b.classes.begin(),
                                  b.classes.end(), std::back_inserter(unshared));
    found.push_back(
        Cat("the states differ in classes: only one has scores for ", Quoted(unshared.front())));
  }
  return found;
}

absl::Status Match(const Settings& a, const Settings& b) {
  const std::vector<std::string> found = Differences(a, b);
  return found.empty() ? absl::OkStatus() : absl::FailedPreconditionError(found.front());
}

}  // namespace tallymark::internal
