#include "readers/record_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <array>

#include "readers/cells.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

namespace ondemand = simdjson::ondemand;
using internal::Cat;
using internal::Quoted;

// How well a key has matched a column, as for a CSV header. A path yields to a top-level key.
enum class Match { kNone, kPathInOtherCase, kPath, kOtherCase, kExact };

std::string Invalid(simdjson::error_code error) {
  if (error == simdjson::UTF8_ERROR) return Cat("the line ", kNotUtf8);
  return Cat("the line is not one JSON object: ", simdjson::error_message(error));
}

// simdjson passes over the values that nobody reads, however deep they are.
bool NestsTooDeep(std::string_view text) {
  if (static_cast<size_t>(std::ranges::count(text, '[') + std::ranges::count(text, '{')) <=
      kMaxJsonDepth)
    return false;
  size_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxJsonDepth; ++i) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string && text[i] == '\\') ++i;
    if (in_string) continue;
    if (text[i] == '[' || text[i] == '{') ++depth;
    if ((text[i] == ']' || text[i] == '}') && depth > 0) --depth;
  }
  return depth > kMaxJsonDepth;
}

// The same for both cases of a letter.
size_t FirstLetter(std::string_view name) {
  return name.empty() ? size_t{' '}
                      : static_cast<size_t>(static_cast<unsigned char>(name[0]) | 0x20);
}

class JsonReader final : public RecordReader {
 public:
  JsonReader(LineReader& lines, std::span<const Wanted> columns)
      : lines_(lines), columns_(columns.begin(), columns.end()), ever_seen_(columns.size()) {
    for (const char start : {' ', '\t'}) may_match_[FirstLetter({&start, 1})] = true;
    for (const Wanted& column : columns) may_match_[FirstLetter(column.name)] = true;
  }

  bool Next(Record& record) override {
    std::string_view text;
    while (text.empty()) {
      record.line = lines_.position().lines + 1;
      lines_.Mark();
      const std::optional<std::string_view> line = lines_.Next();
      if (lines_.too_long()) {
        record.fault = kLineTooLong;
        lines_.SkipLine();
        return true;
      }
      if (!line) return false;
      text = Trimmed(WithoutByteOrderMark(*line));
    }
    record.cells.assign(columns_.size(), {});
    record.fault = ReadObject(text, record.cells);
    any_object_ |= record.fault.empty();
    return true;
  }

  absl::Status CheckColumns() const override {
    for (size_t i = 0; any_object_ && i < columns_.size(); ++i) {
      if (!ever_seen_[i])
        return absl::InvalidArgumentError(
            Cat(lines_.name(), ": no line has the key ", Quoted(columns_[i].name)));
    }
    return absl::OkStatus();
  }

 private:
  using Value = simdjson::simdjson_result<ondemand::value>;
  using Cells = std::vector<std::string_view>;

  // This and those that it calls return the fault, if any.
  std::string ReadObject(std::string_view text, Cells& cells) {
    if (text.size() > kMaxJsonDepth && NestsTooDeep(text)) return std::string(kTooDeep);
    padded_.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    matches_.assign(columns_.size(), Match::kNone);
    ondemand::document document;
    ondemand::object object;
    if (const auto error =
            parser_.iterate(padded_.data(), text.size(), padded_.size()).get(document))
      return Invalid(error);
    if (const auto error = document.get_object().get(object)) return Invalid(error);
    if (std::string fault = ReadFields(object, "", cells); !fault.empty()) return fault;
    return document.current_location().error() == simdjson::OUT_OF_BOUNDS
               ? ""
               : "the line goes on after its object";
  }

  std::string ReadFields(ondemand::object object, std::string_view prefix, Cells& cells) {
    for (auto field : object) {
      std::string_view key;
      if (const auto error = field.unescaped_key().get(key)) return Invalid(error);
      if (prefix.empty() && !may_match_[FirstLetter(key)]) continue;
      std::string fault = prefix.empty() ? ReadValue(field.value(), key, /*is_top=*/true, cells)
                                         : ReadValue(field.value(), Cat(prefix, key), false, cells);
      if (!fault.empty()) return fault;
    }
    return "";
  }

  // It goes no deeper than the columns' paths do.
  std::string ReadValue(Value value, std::string_view path, bool is_top, Cells& cells) {
    const std::string_view name = Trimmed(path);
    std::optional<std::string_view> cell;
    bool leads_on = false;
    for (size_t i = 0; i < columns_.size(); ++i) {
      const std::string_view column = columns_[i].name;
      if (!name.empty() && FirstLetter(name) != FirstLetter(column)) continue;
      if (column.size() > name.size() && (column[name.size()] == '.' || column[name.size()] == '['))
        leads_on |= SameWord(name, column.substr(0, name.size()));
      if (name.size() != column.size() || !SameWord(name, column)) continue;
      const Match match = path == column ? (is_top ? Match::kExact : Match::kPath)
                                         : (is_top ? Match::kOtherCase : Match::kPathInOtherCase);
      if (match == matches_[i]) return Cat("the key ", Quoted(path), " comes twice");
      if (match < matches_[i]) continue;
      if (!cell) cell = Cell(value, columns_[i].holds);
      if (!cell && columns_[i].holds == Holds::kScores) return Invalid(simdjson::TAPE_ERROR);
      if (!cell) {
        return Cat("the key ", Quoted(path), " holds no single value; name one, as in ",
                   Quoted(Cat(name, StepInto(value))));
      }
      cells[i] = *cell;
      matches_[i] = match;
      ever_seen_[i] = true;
    }
    return leads_on && !cell ? ReadWithin(value, name, cells) : "";
  }

  std::string ReadWithin(Value value, std::string_view path, Cells& cells) {
    if (StartsWith(value, '{')) {
      ondemand::object object;
      if (const auto error = value.get_object().get(object)) return Invalid(error);
      return ReadFields(object, Cat(path, "."), cells);
    }
    if (!StartsWith(value, '[')) return "";
    ondemand::array array;
    if (const auto error = value.get_array().get(array)) return Invalid(error);
    size_t place = 0;
    for (Value entry : array) {
      if (const auto error = entry.error()) return Invalid(error);
      std::string fault = ReadValue(entry, Cat(path, "[", place++, "]"), false, cells);
      if (!fault.empty()) return fault;
    }
    return "";
  }

  static bool StartsWith(Value value, char bracket) {
    std::string_view token;
    return value.raw_json_token().get(token) == simdjson::SUCCESS && token.starts_with(bracket);
  }

  // As an example of a path.
  static std::string StepInto(Value value) {
    if (StartsWith(value, '[')) return "[1]";
    std::string_view key = "score";
    ondemand::object object;
    if (value.get_object().get(object) == simdjson::SUCCESS) {
      for (auto field : object) {
        if (field.unescaped_key().get(key) == simdjson::SUCCESS) break;
        return ".score";
      }
    }
    return Cat(".", key);
  }

  // That of an array or an object, up to its closing bracket.
  static std::optional<std::string_view> TextOf(auto nested, char bracket) {
    std::string_view text;
    if (nested.error() != simdjson::SUCCESS ||
        nested.value_unsafe().raw_json().get(text) != simdjson::SUCCESS)
      return std::nullopt;
    return text.substr(0, text.rfind(bracket) + 1);
  }

  // A number stays text, so that a long id or a time in nanoseconds keeps every
  // digit, and so that the NaN which Python writes is read as missing.
  static std::optional<std::string_view> Cell(Value value, Holds holds) {
    std::string_view text;
    if (holds == Holds::kScores && StartsWith(value, '[')) return TextOf(value.get_array(), ']');
    if (holds == Holds::kScores && StartsWith(value, '{')) return TextOf(value.get_object(), '}');
    if (value.raw_json_token().get(text) != simdjson::SUCCESS || text.find_first_of("{[]},:") == 0)
      return std::nullopt;
    if (!text.starts_with('"')) return Trimmed(text) == "null" ? "" : Trimmed(text);
    if (value.get_string().get(text) != simdjson::SUCCESS) return std::nullopt;
    return Trimmed(text);
  }

  LineReader& lines_;
  std::vector<Wanted> columns_;
  ondemand::parser parser_;
  std::string padded_;
  std::vector<Match> matches_;
  std::vector<bool> ever_seen_;
  std::array<bool, 256> may_match_ = {};  // by a key's first letter
  bool any_object_ = false;
};

}  // namespace

std::unique_ptr<RecordReader> OpenJsonLines(LineReader& lines, std::span<const Wanted> columns) {
  return std::make_unique<JsonReader>(lines, columns);
}

}  // namespace tallymark::readers
