#include "readers/named_scores.h"

#include <simdjson.h>

#include <algorithm>

#include "readers/cells.h"
#include "tallymark/class_columns.h"

namespace tallymark::readers {
namespace {

// The values are parts of the cell, and stay text. False unless it is an object of single values.
bool SplitObject(std::string_view cell, std::vector<std::string>& keys,
                 std::vector<std::string_view>& values) {
  thread_local simdjson::ondemand::parser parser;
  const simdjson::padded_string padded(cell);
  simdjson::ondemand::document document;
  simdjson::ondemand::object object;
  if (parser.iterate(padded).get(document) != simdjson::SUCCESS ||
      document.get_object().get(object) != simdjson::SUCCESS)
    return false;
  for (auto field : object) {
    std::string_view key;
    std::string_view token;
    if (field.unescaped_key().get(key) != simdjson::SUCCESS ||
        field.value().raw_json_token().get(token) != simdjson::SUCCESS ||
        token.find_first_of("{[") == 0)
      return false;
    keys.emplace_back(key);
    values.push_back(
        EntryOf(cell.substr(static_cast<size_t>(token.data() - padded.data()), token.size())));
  }
  return document.current_location().error() == simdjson::OUT_OF_BOUNDS;
}

}  // namespace

absl::Status NamedScores::Split(std::string_view cell, std::span<const std::string> classes,
                                std::span<const size_t> places,
                                std::span<std::string_view> scores) {
  std::vector<std::string> keys;
  std::vector<std::string_view> values;
  if (!SplitObject(cell, keys, values))
    return absl::InvalidArgumentError(R"(is not a JSON object like {"cat": 0.75, "dog": 0.25})");
  if (keys != keys_ || keys.empty()) {
    const ClassColumns matched = MatchClassColumns(keys, classes);
    if (!matched.by_name) return absl::NotFoundError("has other keys");
    keys_ = keys;
    classes_.clear();
    for (const std::string& name : matched.classes)
      classes_.push_back(
          static_cast<size_t>(std::ranges::lower_bound(classes, name) - classes.begin()));
  }
  for (size_t key = 0; key < values.size(); ++key) scores[places[classes_[key]]] = values[key];
  return absl::OkStatus();
}

}  // namespace tallymark::readers
