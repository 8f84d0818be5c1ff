#include "tallymark/class_columns.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

using Names = std::vector<std::string>;

// Tools change the case and the punctuation of a class when they make a column's name of it.
Names Folded(Names names) {
  for (std::string& name : names) {
    for (char& c : name) {
      const auto byte = static_cast<unsigned char>(c);
      c = absl::ascii_ispunct(byte) || c == ' ' ? '_' : absl::ascii_tolower(byte);
    }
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

bool CountsUp(const Names& stems) {
  const std::optional<double> first = text::ReadNumber(stems.front());
  for (size_t i = 0; i < stems.size(); ++i) {
    if (!first || text::ReadNumber(stems[i]) != *first + static_cast<double>(i)) return false;
  }
  return first == 0 || first == 1;
}

}  // namespace

ClassColumns MatchClassColumns(std::span<const std::string> columns,
                               std::span<const std::string> classes) {
  const Names names(columns.begin(), columns.end());
  ClassColumns by_position = {Names(classes.begin(), classes.end())};
  if (columns.size() != classes.size() || columns.empty()) return by_position;

  for (const bool folds : {false, true}) {
    std::map<std::string, size_t> places;
    for (const std::string& name : folds ? Folded(by_position.classes) : by_position.classes)
      places.emplace(name, places.size());
    if (places.size() < classes.size()) continue;
    for (const Names& stems : StemsOf(folds ? Folded(names) : names)) {
      ClassColumns by_name;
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
      if (misplaced && (names_all || !counts) && !by_position.warning) {
        by_position.warning = text::Cat(
            "the column ", text::Quoted(names[*misplaced]), " is read as the scores of the class ",
            text::Quoted(classes[*misplaced]),
            " although its name suggests another; `classes` must be in the order of the columns");
      }
    }
  }
  return by_position;
}

}  // namespace tallymark
