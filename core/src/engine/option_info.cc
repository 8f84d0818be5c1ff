#include "tallymark/option_info.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "exact/default_float_mode.h"
#include "exact/double_bits.h"
#include "tallymark/errors.h"
#include "tallymark/report.h"

namespace tallymark {
namespace {

using text::Cat;

constexpr double kLargestWhole = UINT32_MAX;

// A whole number is written out, where the shortest text would be 1e+06.
std::string NumberText(double number) {
  const bool whole = internal::IsFinite(number) && std::abs(number) >= 1 &&
                     std::abs(number) < 1e15 && number == std::trunc(number);
  return whole ? Cat(static_cast<int64_t>(number)) : Cat(number);
}

std::string RangeText(const OptionInfo& option) {
  if (!option.range.empty()) return std::string(option.range);
  const bool has_min = option.min > std::numeric_limits<double>::lowest();
  const bool has_max = option.max < std::numeric_limits<double>::max();
  if (has_min && has_max)
    return Cat("from ", NumberText(option.min), " to ", NumberText(option.max));
  if (has_max) return Cat("at most ", NumberText(option.max));
  const std::string least = Cat("at least ", NumberText(has_min ? option.min : 0));
  if (option.type == OptionType::kWhole) return Cat(least, " and at most ", UINT32_MAX);
  return has_min ? Cat("finite and ", least) : "finite";
}

absl::Status MustBe(const OptionInfo& option, std::string_view what, const OptionValue& given) {
  return absl::InvalidArgumentError(
      Cat("`", option.name, "` must be ", what, ", but is ",
          given.Is<double>() ? given.ToString() : text::Quoted(given.ToString())));
}

// Not inlined, so that its comparisons stay within the caller's float mode.
[[gnu::noinline]] absl::StatusOr<OptionValue> ReadNumber(const OptionInfo& option,
                                                         const OptionValue& given) {
  const bool whole = option.type == OptionType::kWhole;
  if (!option.unlimited.empty() && given.text() == option.unlimited) return given;
  const std::string or_word = option.unlimited.empty() ? "" : Cat(", or ", option.unlimited);
  const double number =
      given.Is<double>() ? given.number() : text::ReadNumber(given.text()).value_or(NAN);
  if (internal::IsNan(number) || (whole && number != std::trunc(number)))
    return MustBe(option, Cat(whole ? "a whole number" : "a number", or_word), given);
  const bool in_range = option.accepts != nullptr ? option.accepts(number)
                                                  : number >= option.min && number <= option.max;
  if (!in_range || (whole && (number < 0 || number > kLargestWhole)))
    return MustBe(option, Cat(RangeText(option), or_word), number);
  // Else -0 and 0 would give different bytes.
  return OptionValue(internal::IsZero(number) ? 0.0 : number);
}

absl::StatusOr<OptionValue> ReadSeveral(const OptionInfo& option, const OptionValue& given) {
  std::set<double> distinct;
  for (const absl::string_view each : absl::StrSplit(given.ToString(), option.separator)) {
    const std::string digits(absl::StripAsciiWhitespace(each));
    TALLYMARK_ASSIGN_OR_RETURN(number, ReadNumber(option, digits));
    distinct.insert(number.number());
  }
  if (distinct.size() == 1) return OptionValue(*distinct.begin());
  return OptionValue(OptionValue::Numbers(distinct.begin(), distinct.end()));
}

absl::StatusOr<OptionValue> ReadList(const OptionInfo& option, const OptionValue& given) {
  if (given.Is<OptionValue::List>()) return given;
  if (!given.Is<std::string>()) return MustBe(option, "a list of texts", given);
  OptionValue::List list;
  if (!given.text().empty()) list = absl::StrSplit(given.text(), option.separator);
  for (std::string& each : list) absl::StripAsciiWhitespace(&each);
  return OptionValue(std::move(list));
}

absl::StatusOr<OptionValue> ReadNumbers(const OptionInfo& option, const OptionValue& given) {
  if (!given.Is<OptionValue::Numbers>()) {
    OptionValue::Numbers numbers;
    for (const absl::string_view each : absl::StrSplit(given.ToString(), option.separator)) {
      const std::optional<double> number = text::ReadNumber(std::string(each));
      if (!number) return MustBe(option, "a list of numbers", given);
      numbers.push_back(*number);
    }
    return ReadNumbers(option, std::move(numbers));
  }
  const auto missing = std::ranges::count_if(given.numbers(), internal::IsNan);
  if (missing == 0) return given;
  return absl::InvalidArgumentError(Cat(
      "`", option.name, "` has ", text::Counted(static_cast<uint64_t>(missing), "missing value")));
}

const OptionInfo* FindOption(std::string_view name, OptionList declared) {
  const auto found = std::ranges::find(declared, name, &OptionInfo::name);
  return found != declared.end() ? *found : nullptr;
}

}  // namespace

std::string OptionValue::ToString() const {
  if (Is<bool>()) return flag() ? "true" : "false";
  if (Is<double>()) return NumberText(number());
  if (Is<List>()) return text::Join(list(), ",");
  if (Is<Numbers>()) {
    List texts;
    for (const double each : numbers()) texts.push_back(NumberText(each));
    return text::Join(texts, ",");
  }
  return has_value() ? text() : "none";
}

bool operator==(const OptionValue& a, const OptionValue& b) {
  if (a.Is<OptionValue::Numbers>() && b.Is<OptionValue::Numbers>())
    return std::ranges::equal(a.numbers(), b.numbers(), {}, internal::Bits, internal::Bits);
  if (!a.Is<double>() || !b.Is<double>()) return a.held_ == b.held_;
  return internal::Bits(a.number()) == internal::Bits(b.number());
}

OptionValue OptionInfo::Default() const {
  if (const auto* number = std::get_if<double>(&default_value)) return *number;
  if (const auto* words = std::get_if<std::string_view>(&default_value)) return *words;
  if (type == OptionType::kList) return OptionValue::List();
  return type == OptionType::kFlag ? OptionValue(false) : OptionValue();
}

bool OptionInfo::Shapes(const MetricInfo& metric) const {
  return std::ranges::any_of(text::Words(metrics), [&](std::string_view shaped) {
    return shaped == metric.name || shaped == metric.group;
  });
}

absl::StatusOr<OptionValue> OptionInfo::Read(const OptionValue& given) const {
  if (!given.has_value()) return Default();
  if (type == OptionType::kReal || type == OptionType::kWhole) {
    const internal::DefaultFloatMode mode;
    return several && !given.Is<double>() ? ReadSeveral(*this, given) : ReadNumber(*this, given);
  }
  if (type == OptionType::kList) return ReadList(*this, given);
  if (type == OptionType::kNumbers) return ReadNumbers(*this, given);
  if (type == OptionType::kFlag) {
    bool flag = false;
    if (absl::SimpleAtob(given.ToString(), &flag)) return OptionValue(flag);
    return MustBe(*this, "true or false", given);
  }
  const std::vector<std::string_view> allowed = text::Words(choices);
  if (!allowed.empty() && std::ranges::count(allowed, given.text()) == 0)
    return MustBe(*this, Cat("one of ", text::Join(allowed)), given);
  return OptionValue(given.ToString());
}

std::string OptionInfo::Help() const {
  std::string all(help);
  if (!metrics.empty()) all += Cat(" It shapes ", text::Join(text::Words(metrics)), ".");
  if (!choices.empty()) all += Cat(" It is one of ", text::Join(text::Words(choices)), ".");
  if (default_value.index() > 0) all += Cat(" The default is ", Default().ToString(), ".");
  return all;
}

absl::StatusOr<NamedOptions> ReadOptions(const NamedOptions& given, OptionList declared) {
  NamedOptions read;
  for (const auto& [name, value] : given) {
    const OptionInfo* option = FindOption(name, declared);
    if (option == nullptr) {
      std::vector<std::string> names;
      for (const OptionInfo* each : declared) names.push_back(Cat("`", each->name, "`"));
      return absl::InvalidArgumentError(
          Cat("there is no option ", text::Quoted(name), "; there are ", text::Join(names)));
    }
    if (!value.has_value()) continue;
    TALLYMARK_ASSIGN_OR_RETURN(checked, option->Read(value));
    read.emplace(name, std::move(checked));
  }
  return read;
}

NamedOptions TakeOptions(NamedOptions& options, OptionList declared) {
  NamedOptions taken;
  for (const OptionInfo* option : declared) {
    if (const auto found = options.find(option->name); found != options.end())
      taken.insert(options.extract(found));
  }
  return taken;
}

OptionValue ValueOf(const OptionInfo& option, const NamedOptions& options) {
  const auto found = options.find(option.name);
  return found != options.end() ? found->second : option.Default();
}

}  // namespace tallymark
