// The two options that change which rows get in: `ignore` and `clip`.

#include <limits>

#include "engine/settings.h"
#include "exact/default_float_mode.h"
#include "exact/double_bits.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

ColumnType TruthType(const Settings& settings) { return settings.task_info->columns.front().type; }

std::optional<double> FiniteNumberIn(std::string_view label) {
  const internal::DefaultFloatMode mode;
  const std::optional<double> number = text::ReadNumber(label);
  if (!number || !internal::IsFinite(*number)) return std::nullopt;
  return internal::IsZero(*number) ? 0.0 : *number;
}

// A column of whole numbers with a gap in it is often saved as 1.0 and 2.0.
std::string_view WithoutZeroFraction(std::string_view label) {
  if (!label.ends_with('0')) return label;
  const size_t point = label.find_last_not_of('0');
  const bool is_whole = point != std::string_view::npos && point > 0 && label[point] == '.' &&
                        label.find_first_not_of("-0123456789") == point;
  return is_whole ? label.substr(0, point) : label;
}

}  // namespace

absl::Status internal::CompleteIntake(Settings& settings) {
  if (settings.clip && settings.score_kind != ScoreKind::kProbability) {
    return absl::InvalidArgumentError(text::Cat(
        "`clip` is for probabilities, but the score kind is ", Name(settings.score_kind)));
  }
  if (!settings.ignore) return absl::OkStatus();
  std::string& label = *settings.ignore;
  if (label.empty())
    return absl::InvalidArgumentError("`ignore` needs a label; an empty truth counts as missing");
  if (TruthType(settings) == ColumnType::kClass) {
    label = std::string(WithoutZeroFraction(label));
  } else if (const std::optional<double> number = FiniteNumberIn(label)) {
    const DefaultFloatMode mode;
    label = OptionValue(*number).ToString();
  }
  if (TruthType(settings) == ColumnType::kLabel && (label == "0" || label == "1")) {
    return absl::InvalidArgumentError(
        "`ignore` cannot be 0 or 1, which stand for the two classes of a binary task");
  }
  return absl::OkStatus();
}

bool Settings::Ignores(std::string_view truth) const {
  if (!ignore) return false;
  if (WithoutZeroFraction(truth) == *ignore) return true;
  if (TruthType(*this) == ColumnType::kClass) return false;
  const std::optional<double> number = FiniteNumberIn(truth);
  return number && OptionValue(number) == OptionValue(IgnoredNumber());
}

std::optional<double> Settings::IgnoredNumber() const {
  if (!ignore) return std::nullopt;
  return FiniteNumberIn(*ignore).value_or(std::numeric_limits<double>::lowest());
}

std::string ProbabilityAdvice(const Settings& settings) {
  return text::Cat(
      settings.clip ? "`clip` takes only what is within "
                    : "`clip` takes a rounding error of up to ",
      kClipMargin, "; for other scores pass `score_kind` logit or `score_kind` raw",
      settings.task == Task::kBinary ? ", which moves the default `threshold` from 0.5 to 0" : "");
}

}  // namespace tallymark
