// Doubles are compared by their bits, which no floating-point mode can disturb.

#include "engine/settings.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>

#include "exact/double_bits.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

absl::Status CheckBins(uint32_t bins) {
  if (bins >= 2 && bins <= kMaxBins) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat("bins must be from 2 to ", kMaxBins, ", but is ", bins));
}

// The options that a task's states hold, by name.
std::map<std::string_view, Encoder> Encoded(const Settings& settings) {
  std::map<std::string_view, Encoder> options;
  if (settings.task == Task::kRegression) return options;
  options["bins"].Unsigned(settings.bins);
  options["score_kind"].Bytes(Name(settings.score_kind));
  if (settings.task == Task::kBinary) {
    options["beta"].Double(settings.beta);
    options["threshold"].Double(settings.threshold);
    return options;
  }
  options["top_k"].Unsigned(settings.top_k);
  options["classes"].Unsigned(settings.classes.size());
  for (const std::string& name : settings.classes) options["classes"].Bytes(name);
  return options;
}

absl::Status DecodeOption(std::string_view name, Decoder in, Settings& settings) {
  if (name == "beta") settings.beta = in.Double();
  if (name == "bins") settings.bins = static_cast<uint32_t>(in.Unsigned());
  if (name == "threshold") settings.threshold = in.Double();
  if (name == "top_k") settings.top_k = static_cast<uint32_t>(in.Unsigned());
  if (name == "classes") {
    for (size_t count = in.Length(); count > 0; --count) settings.classes.emplace_back(in.Bytes());
  }
  if (name == "score_kind") {
    const std::string_view kind_name = in.Bytes();
    const std::optional<ScoreKind> kind = ScoreKindNamed(kind_name);
    if (!kind) return UnknownInState("score kind", kind_name);
    settings.score_kind = *kind;
  }
  return in.Finish();
}

absl::StatusOr<Settings> Checked(const Settings& s) {
  if (s.task == Task::kBinary)
    return SettingsOf(BinaryOptions{{}, s.score_kind, s.threshold, s.beta, s.bins});
  if (s.task == Task::kMulticlass)
    return SettingsOf(MulticlassOptions{{}, s.classes, s.score_kind, s.top_k, s.bins});
  return s;
}

}  // namespace

Settings DefaultSettings(Task task) {
  return {.task = task,
          .score_kind = task == Task::kMulticlass ? ScoreKind::kLabel : ScoreKind::kProbability};
}

absl::StatusOr<Settings> SettingsOf(const RegressionOptions& /*options*/) {
  return DefaultSettings(Task::kRegression);
}

absl::StatusOr<Settings> SettingsOf(const BinaryOptions& options) {
  const bool bounded =
      options.score_kind == ScoreKind::kProbability || options.score_kind == ScoreKind::kLabel;
  const double threshold = options.threshold.value_or(bounded ? 0.5 : 0);
  if (options.score_kind == ScoreKind::kLabel && Bits(threshold) != Bits(0.5)) {
    return absl::InvalidArgumentError("a threshold needs scores, not predicted labels");
  }
  if (IsNan(threshold)) return absl::InvalidArgumentError("the threshold is not a number");
  // Infinity is the one threshold at which a probability of 1 is negative.
  if (bounded && !IsBetweenZeroAnd(1, threshold) && Bits(threshold) != kInfinityBits) {
    return absl::InvalidArgumentError(
        Cat("the threshold ", threshold, " is not a probability, from 0 to 1"));
  }
  if (!IsBetweenZeroAnd(std::numeric_limits<double>::max(), options.beta)) {
    return absl::InvalidArgumentError(
        Cat("beta must be finite and not negative, but is ", options.beta));
  }
  TALLYMARK_RETURN_IF_ERROR(CheckBins(options.bins));
  const auto unsigned_zero = [](double x) { return IsZero(x) ? 0.0 : x; };
  return Settings{Task::kBinary, options.score_kind, unsigned_zero(threshold),
                  unsigned_zero(options.beta), options.bins};
}

absl::StatusOr<Settings> SettingsOf(const MulticlassOptions& options) {
  std::vector<std::string> classes = options.classes;
  std::sort(classes.begin(), classes.end());
  const ScoreKind kind =
      options.score_kind.value_or(classes.empty() ? ScoreKind::kLabel : ScoreKind::kProbability);
  if (kind == ScoreKind::kLabel && !classes.empty())
    return absl::InvalidArgumentError("classes are listed only for scores");
  if (kind != ScoreKind::kLabel && classes.size() < 2)
    return absl::InvalidArgumentError("scores need at least 2 classes");
  if (!classes.empty() && classes.front().empty())
    return absl::InvalidArgumentError("a class has no name");
  if (const auto twice = std::adjacent_find(classes.begin(), classes.end());
      twice != classes.end()) {
    return absl::InvalidArgumentError(Cat("the class ", Quoted(*twice), " is named twice"));
  }
  if (options.top_k == 0) return absl::InvalidArgumentError("top_k must be at least 1");
  TALLYMARK_RETURN_IF_ERROR(CheckBins(options.bins));
  return Settings{.task = Task::kMulticlass,
                  .score_kind = kind,
                  .bins = options.bins,
                  .top_k = options.top_k,
                  .classes = std::move(classes)};
}

absl::Status Match(const Settings& a, const Settings& b) {
  if (a.score_kind != b.score_kind)
    return StatesDiffer("score kind", Name(a.score_kind), Name(b.score_kind));
  if (Bits(a.threshold) != Bits(b.threshold))
    return StatesDiffer("threshold", a.threshold, b.threshold);
  if (Bits(a.beta) != Bits(b.beta)) return StatesDiffer("beta", a.beta, b.beta);
  if (a.bins != b.bins) return StatesDiffer("bins", a.bins, b.bins);
  if (a.top_k != b.top_k) return StatesDiffer("top_k", a.top_k, b.top_k);
  if (a.classes == b.classes) return absl::OkStatus();
  std::vector<std::string> unshared;
  std::set_symmetric_difference(a.classes.begin(), a.classes.end(), b.classes.begin(),
                                b.classes.end(), std::back_inserter(unshared));
  return absl::FailedPreconditionError(
      Cat("the states differ in classes: only one has scores for ", Quoted(unshared.front())));
}

void Encode(const Settings& settings, Encoder& out) {
  std::map<std::string_view, Encoder> options = Encoded(settings);
  out.Unsigned(options.size());
  for (auto& [name, value] : options) {
    out.Bytes(name);
    out.Bytes(std::move(value).Finish());
  }
}

absl::StatusOr<Settings> DecodeSettings(Task task, Decoder& in) {
  Settings settings = DefaultSettings(task);
  const std::map<std::string_view, Encoder> known = Encoded(settings);
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    const Decoder value(in.Bytes());
    if (!in.ok()) return in.Finish();
    if (!known.contains(name)) return UnknownInState("option", name);
    TALLYMARK_RETURN_IF_ERROR(DecodeOption(name, value, settings));
  }
  absl::StatusOr<Settings> checked = Checked(settings);
  if (!checked.ok()) return DamagedState(Message(checked.status()));
  return checked;
}

absl::Status UnknownInState(std::string_view what, std::string_view name) {
  return absl::UnimplementedError(
      Cat("the state has the ", what, " ", Quoted(name),
          ", which is unknown here: it is too new, or comes from another set of metrics"));
}

}  // namespace tallymark::internal
