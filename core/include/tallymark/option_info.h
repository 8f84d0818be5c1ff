#ifndef TALLYMARK_OPTION_INFO_H_
#define TALLYMARK_OPTION_INFO_H_

// Options by name. Each option is declared once, as an OptionInfo, and the library's checks, the
// command's flags and Python's keywords all come from that declaration.

#include <concepts>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"

namespace tallymark {

enum class ScoreKind;
struct MetricInfo;
struct Settings;

// The value of an option: nothing, a flag, a number, a text, or a list of texts or of numbers. Any
// option also takes its value as text, as a config file has it: "0.9", "true" or "rmse,mae".
class OptionValue {
 public:
  using List = std::vector<std::string>;
  using Numbers = std::vector<double>;

  // Nothing, which leaves the option at its default.
  OptionValue() = default;
  template <std::same_as<bool> Flag>
  OptionValue(Flag flag) : held_(flag) {}
  template <class Real>
  requires(std::is_arithmetic_v<Real> && !std::same_as<Real, bool>) OptionValue(Real number)
      : held_(static_cast<double>(number)) {}
  template <std::convertible_to<std::string_view> Text>
  OptionValue(const Text& text) : held_(std::string(std::string_view(text))) {}
  OptionValue(List list) : held_(std::move(list)) {}
  template <std::same_as<double> Real>
  OptionValue(std::vector<Real> numbers) : held_(std::move(numbers)) {}
  template <class T>
  OptionValue(const std::optional<T>& value)
      : OptionValue(value ? OptionValue(*value) : OptionValue()) {}

  bool has_value() const { return held_.index() > 0; }
  // T is bool, double, std::string, List or Numbers.
  template <class T>
  bool Is() const {
    return std::holds_alternative<T>(held_);
  }

  // Each of these gives false, 0 or nothing if the value is of another type.
  bool flag() const { return As<bool>(); }
  double number() const { return As<double>(); }
  const std::string& text() const { return As<std::string>(); }
  const List& list() const { return As<List>(); }
  const Numbers& numbers() const { return As<Numbers>(); }

  // The value as a config file would have it, or "none".
  std::string ToString() const;

  // Numbers are compared by their bits, which no floating-point mode can disturb.
  friend bool operator==(const OptionValue& a, const OptionValue& b);

 private:
  template <class T>
  const T& As() const {
    static const T kEmpty = {};
    const T* value = std::get_if<T>(&held_);
    return value != nullptr ? *value : kEmpty;
  }

  std::variant<std::monostate, bool, double, std::string, List, Numbers> held_;
};

// Options by name, such as {{"metrics", "roc_auc,f1"}, {"threshold", 0.8}}.
using NamedOptions = std::map<std::string, OptionValue, std::less<>>;

enum class OptionType {
  kReal,
  kWhole,  // up to 4,294,967,295
  kFlag,
  kText,
  kList,      // of texts
  kDuration,  // text such as "30s", "1h30m" or "7d"
  kNumbers,   // a list of them, none NaN
};

// What a field of Settings holds for a whole number that is given as its `unlimited` word.
inline constexpr uint32_t kUnlimited = std::numeric_limits<uint32_t>::max();

// The declaration of an option. Its text must live as long as the program.
struct OptionInfo {
  std::string_view name;
  OptionType type = OptionType::kReal;
  // One or two whole sentences, with the range if it matters. Help() adds the default.
  std::string_view help = {};
  // Without one, the option is absent unless it is given, or its task works the default out.
  std::variant<std::monostate, double, std::string_view> default_value = {};

  // The range of a number, ends included. NaN is never in range.
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
  // For any other range: its test, and its words, such as "from 0 to 1".
  bool (*accepts)(double) = nullptr;
  std::string_view range = {};
  // A word that a whole number may be instead, to set no limit. Its value is then that text.
  std::string_view unlimited = {};
  // For a text that is one of a few, those, with spaces between.
  std::string_view choices = {};
  // What stands between the entries of a list that is given as one text.
  char separator = ',';

  // The metrics that it shapes, with spaces between. Empty if it may shape any.
  std::string_view metrics = {};
  // AnyAccumulator::CheckUsed finds fault with an option that is given without any of those
  // metrics, unless it is harmless then, and with one that needs scores but has predicted labels.
  bool harmless_if_unused = false;
  bool needs_scores = false;

  // The field of Settings that mirrors it, if there is one. A new option needs none.
  std::variant<std::monostate, double Settings::*, uint32_t Settings::*,
               std::optional<double> Settings::*, ScoreKind Settings::*,
               std::vector<std::string> Settings::*, bool Settings::*,
               std::optional<std::string> Settings::*>
      field = {};

  // Whether a whole number may be several, as in "5,10". Its value is then Numbers, ascending. They
  // choose the members of families of metrics, whose names carry them, so a state does not store
  // them. It stores a single number only if the option has a `field`.
  bool several = false;

  OptionValue Default() const;
  // Whether `metrics` names this one, or its group.
  bool Shapes(const MetricInfo& metric) const;
  // The value in the option's own type, or the default for no value. Fails with kInvalidArgument,
  // naming the option, for a value of another type or out of range.
  absl::StatusOr<OptionValue> Read(const OptionValue& given) const;
  // Its help, with the metrics that it shapes, its choices and its default.
  std::string Help() const;
};

using OptionList = std::span<const OptionInfo* const>;

// Each of the given options, read by its declaration; those without a value are left out. Fails
// with kInvalidArgument for a bad value, or for a name that is not declared.
absl::StatusOr<NamedOptions> ReadOptions(const NamedOptions& given, OptionList declared);

// Removes the options that `declared` has from `options`, and returns them.
NamedOptions TakeOptions(NamedOptions& options, OptionList declared);

// An option's value among those that ReadOptions gave, or else its default.
OptionValue ValueOf(const OptionInfo& option, const NamedOptions& options);

}  // namespace tallymark

#endif  // TALLYMARK_OPTION_INFO_H_
