#include "tallymark/class_columns.h"

#include <algorithm>
#include <map>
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

}  // namespace

ClassColumns MatchClassColumns(std::span<const std::string> columns,
                               std::span<const std::string> classes) {
  const Names names(columns.begin(), columns.end());
  ClassColumns by_position = {Names(classes.begin(), classes.end())};
  if (columns.size() != classes.size() || columns.empty()) return by_position;

  std::optional<size_t> suspect;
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
  if (suspect) {
    by_position.warning = text::Cat(
        "the column ", text::Quoted(names[*suspect]), " is read as the scores of the class ",
        text::Quoted(classes[*suspect]),
        " although its name suggests another; `classes` must be in the order of the columns");
  }
  return by_position;
}

}  // namespace tallymark
