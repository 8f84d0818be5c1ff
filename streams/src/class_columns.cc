#include "tallymark/class_columns.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

using Names = std::vector<std::string>;

// Tools change the case and the punctuation of a class when they make a column's name of it.
enum class Fold { kNothing, kPunctuationAlike, kPunctuationDropped };

Names Folded(Names names, Fold fold) {
  if (fold == Fold::kNothing) return names;
  for (std::string& name : names) {
    for (char& c : name) {
      const auto byte = static_cast<unsigned char>(c);
      c = absl::ascii_ispunct(byte) || c == ' ' ? '_' : absl::ascii_tolower(byte);
    }
    if (fold == Fold::kPunctuationDropped) std::erase(name, '_');
  }
  return names;
}

// What is left of the names without each prefix and suffix that all share, the longest first.
std::vector<Names> StemsOf(const Names& names) {
  constexpr size_t kLongestAffix = 64;
  const std::string& first = names.front();
  size_t prefix = kLongestAffix, suffix = kLongestAffix, shortest = first.size();
  for (const std::string& name : names) {
    const auto front = std::mismatch(name.begin(), name.end(), first.begin(), first.end());
    const auto back = std::mismatch(name.rbegin(), name.rend(), first.rbegin(), first.rend());
    prefix = std::min(prefix, static_cast<size_t>(front.first - name.begin()));
    suffix = std::min(suffix, static_cast<size_t>(back.first - name.rbegin()));
    shortest = std::min(shortest, name.size());
  }
  std::vector<Names> all;
  for (size_t cut = 0; cut < shortest && cut <= prefix + suffix; ++cut) {
    for (size_t before = cut - std::min(cut, suffix); before <= std::min(cut, prefix); ++before) {
      Names& stems = all.emplace_back();
      for (const std::string& name : names) stems.push_back(name.substr(before, name.size() - cut));
    }
  }
  return all;
}

bool IsNumeric(const std::string& name) { return text::ReadNumber(name).has_value(); }

bool CountsUp(const Names& stems) {
  const std::optional<double> first = text::ReadNumber(stems.front());
  for (size_t i = 0; i < stems.size(); ++i) {
    if (!first || text::ReadNumber(stems[i]) != *first + static_cast<double>(i)) return false;
  }
  return first && (*first == 0 || *first == 1);
}

// A column that resembles another's class, as p_neg does "negative", while neither of the two
// resembles its own.
std::optional<size_t> MisplacedByLooks(Names names, Names classes) {
  constexpr size_t kMostCompared = 1000, kShortestHint = 3;
  if (names.size() > kMostCompared) return std::nullopt;
  names = Folded(std::move(names), Fold::kPunctuationDropped);
  classes = Folded(std::move(classes), Fold::kPunctuationDropped);
  const std::vector<Names> stems = StemsOf(names);
  if (stems.empty()) return std::nullopt;
  const auto holds = [](const std::string& whole, const std::string& part) {
    return part.size() >= kShortestHint && whole.find(part) != std::string::npos;
  };
  const auto resembles = [&](size_t column, size_t place) {
    return holds(names[column], classes[place]) || holds(classes[place], stems.back()[column]);
  };
  for (size_t column = 0; column < names.size(); ++column) {
    for (size_t place = 0; place < names.size() && !resembles(column, column); ++place) {
      if (resembles(column, place) && !resembles(place, place)) return column;
    }
  }
  return std::nullopt;
}

// Without its warning. It sets `suspect` to a column whose name hints at another order.
ClassColumns MatchNames(const Names& names, const Names& classes, std::optional<size_t>& suspect) {
  ClassColumns by_position = {classes};
  if (names.size() != classes.size() || names.empty()) return by_position;

  for (const Fold fold : {Fold::kNothing, Fold::kPunctuationAlike, Fold::kPunctuationDropped}) {
    std::map<std::string, size_t> places;
    for (const std::string& name : Folded(by_position.classes, fold))
      places.emplace(name, places.size());
    if (places.size() < classes.size()) continue;
    // Punctuation tells numbers apart, as in -1 and 0.5.
    if (fold == Fold::kPunctuationDropped && std::ranges::any_of(classes, IsNumeric)) continue;
    for (const Names& stems : StemsOf(Folded(names, fold))) {
      ClassColumns by_name = {.classes = {}, .by_name = true};
      std::set<size_t> named;
      std::optional<size_t> misplaced;
      for (size_t column = 0; column < stems.size(); ++column) {
        const auto place = places.find(stems[column]);
        if (place == places.end()) continue;
        by_name.classes.push_back(classes[place->second]);
        named.insert(place->second);
        if (place->second != column && !misplaced) misplaced = column;
      }
      const bool names_all = named.size() == classes.size();
      const bool counts = stems != names && CountsUp(stems);
      if (names_all && (!counts || !misplaced)) return by_name;
      if ((names_all || !counts) && !suspect) suspect = misplaced;
    }
  }
  if (!suspect) suspect = MisplacedByLooks(names, by_position.classes);
  return by_position;
}

// The first of two neighbors that are in another order than their parts, going by the numbers in
// the names, as in q90 and q10, or by words such as upper and lower.
std::optional<size_t> MisplacedByRank(const Names& columns, const Names& parts) {
  const auto rank_of = [](const std::string& name) -> std::optional<double> {
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (has("low") || name == "lo" || name.ends_with("_lo")) return 0;
    if (has("high") || has("upper") || name == "hi" || name.ends_with("_hi")) return 2;
    return has("mid") || has("median") ? std::optional(1.0) : std::nullopt;
  };
  // The digits of q5 and q10 may be whole numbers, and those of q05 and q1 a fraction's.
  const auto number_in = [](const std::string& name, const char* before) -> std::optional<double> {
    const size_t first = name.find_first_of("0123456789");
    if (first == std::string::npos) return std::nullopt;
    std::string digits = name.substr(first, name.find_last_of("0123456789") + 1 - first);
    std::ranges::replace(digits, '_', '.');
    return text::ReadNumber(digits.find('.') == std::string::npos ? before + digits : digits);
  };
  const Names names = Folded(columns, Fold::kPunctuationAlike);
  for (size_t column = 0; column + 1 < names.size(); ++column) {
    const bool rises = text::ReadNumber(parts[column]) < text::ReadNumber(parts[column + 1]);
    const auto disagree = [&](auto measure) {
      const std::optional<double> a = measure(names[column]), b = measure(names[column + 1]);
      return a && b && *a != *b && (*a < *b) != rises;
    };
    if (disagree(rank_of) || (disagree([&](const auto& name) { return number_in(name, ""); }) &&
                              disagree([&](const auto& name) { return number_in(name, "0."); })))
      return column;
  }
  return std::nullopt;
}

// What the parts may be called in the names of columns.
std::vector<Names> SpellingsOf(const Names& parts, const Names& truths) {
  std::vector<Names> all;
  for (const Names* names : {&truths, &parts}) {
    if (names->size() != parts.size() || (names == &parts && parts == truths)) continue;
    all.push_back(*names);
    if (std::vector<Names> stems = StemsOf(*names); stems.size() > 1) all.push_back(stems.back());
  }
  return all;
}

}  // namespace

PartColumns PartColumns::InOrder(size_t count) {
  PartColumns matched = {std::vector<size_t>(count)};
  std::iota(matched.places.begin(), matched.places.end(), 0);
  return matched;
}

PartColumns MatchPartColumns(std::span<const std::string> columns,
                             std::span<const std::string> parts,
                             std::span<const std::string> truths, OptionType type) {
  const Names names(columns.begin(), columns.end());
  const Names own(parts.begin(), parts.end());
  PartColumns matched = PartColumns::InOrder(names.size());
  matched.by_name = names == own;
  if (names.size() != own.size() || names.empty() || matched.by_name) return matched;
  Names of_parts;  // the truths, in the order of the parts
  if (!truths.empty()) {
    const PartColumns of_truths = MatchPartColumns(truths, parts, {}, type);
    for (const size_t place : of_truths.places) of_parts.push_back(truths[place]);
  }
  std::optional<size_t> suspect;
  for (const Names& spelled : SpellingsOf(own, of_parts)) {
    std::optional<size_t> hinted;
    const ClassColumns found = MatchNames(names, spelled, hinted);
    if (!suspect && type != OptionType::kNumbers) suspect = hinted;
    if (!found.by_name) continue;
    std::map<std::string_view, size_t> column_of;
    for (const std::string& name : found.classes) column_of.emplace(name, column_of.size());
    for (size_t part = 0; part < own.size(); ++part)
      matched.places[part] = column_of[spelled[part]];
    matched.by_name = true;
    return matched;
  }
  if (const auto moved = std::ranges::mismatch(of_parts, truths).in1; moved != of_parts.end()) {
    const auto place = static_cast<size_t>(moved - of_parts.begin());
    matched.warning = text::Cat(
        "the predictions' column ", text::Quoted(names[place]), " is paired with the truths' ",
        text::Quoted(*moved), " and not ", text::Quoted(truths[place]),
        ", since only the truths' names show their order; give both in the order of the labels or "
        "outputs");
    return matched;
  }
  if (type == OptionType::kNumbers) suspect = MisplacedByRank(names, own);
  if (suspect) {
    matched.warning = text::Cat(
        "the column ", text::Quoted(names[*suspect]), " is read as that of ",
        text::Quoted(own[*suspect]),
        " although the names suggest another order; columns are paired in the order given");
  }
  return matched;
}

ClassColumns MatchClassColumns(std::span<const std::string> columns,
                               std::span<const std::string> classes) {
  std::optional<size_t> suspect;
  ClassColumns matched = MatchNames(Names(columns.begin(), columns.end()),
                                    Names(classes.begin(), classes.end()), suspect);
  if (suspect && !matched.by_name) {
    matched.warning = text::Cat(
        "the column ", text::Quoted(columns[*suspect]), " is read as the scores of the class ",
        text::Quoted(classes[*suspect]),
        " although its name suggests another; `classes` must be in the order of the columns");
  }
  return matched;
}

}  // namespace tallymark
