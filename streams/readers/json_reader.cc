#include "readers/record_reader.h"

#include <simdjson.h>

#include <algorithm>

#include "readers/cells.h"
#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

namespace ondemand = simdjson::ondemand;
using internal::Cat;
using internal::Quoted;

// How well a key has matched a column, as for a CSV header.
enum class Match { kNone, kOtherCase, kExact };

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

class JsonReader final : public RecordReader {
 public:
  JsonReader(LineReader& lines, std::span<const std::string> columns)
      : lines_(lines), columns_(columns.begin(), columns.end()), ever_seen_(columns.size()) {}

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
            Cat(lines_.name(), ": no line has the key ", Quoted(columns_[i])));
    }
    return absl::OkStatus();
  }

 private:
  // Returns the fault, if any.
  std::string ReadObject(std::string_view text, std::vector<std::string_view>& cells) {
    if (text.size() > kMaxJsonDepth && NestsTooDeep(text)) return std::string(kTooDeep);
    padded_.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    matches_.assign(columns_.size(), Match::kNone);
    ondemand::document document;
    ondemand::object object;
    if (const auto error =
            parser_.iterate(padded_.data(), text.size(), padded_.size()).get(document))
      return Invalid(error);
    if (const auto error = document.get_object().get(object)) return Invalid(error);
    for (auto field : object) {
      std::string_view key;
      if (const auto error = field.unescaped_key().get(key)) return Invalid(error);
      std::optional<std::string_view> cell;
      for (size_t i = 0; i < columns_.size(); ++i) {
        if (!SameWord(Trimmed(key), columns_[i])) continue;
        const Match match = key == columns_[i] ? Match::kExact : Match::kOtherCase;
        if (match == matches_[i]) return Cat("the key ", Quoted(key), " comes twice");
        if (match < matches_[i]) continue;
        if (!cell) cell = Cell(field.value());
        if (!cell) return Cat("the key ", Quoted(key), " holds no single value");
        cells[i] = *cell;
        matches_[i] = match;
        ever_seen_[i] = true;
      }
    }
    return document.current_location().error() == simdjson::OUT_OF_BOUNDS
               ? ""
               : "the line goes on after its object";
  }

  // A number stays text, so that a long id or a time in nanoseconds keeps every
  // digit, and so that the NaN which Python writes is read as missing.
  static std::optional<std::string_view> Cell(simdjson::simdjson_result<ondemand::value> value) {
    std::string_view text;
    if (value.raw_json_token().get(text) != simdjson::SUCCESS || text.find_first_of("{[]},:") == 0)
      return std::nullopt;
    if (!text.starts_with('"')) return Trimmed(text) == "null" ? "" : Trimmed(text);
    if (value.get_string().get(text) != simdjson::SUCCESS) return std::nullopt;
    return Trimmed(text);
  }

  LineReader& lines_;
  std::vector<std::string> columns_;
  ondemand::parser parser_;
  std::string padded_;
  std::vector<Match> matches_;
  std::vector<bool> ever_seen_;
  bool any_object_ = false;
};

}  // namespace

std::unique_ptr<RecordReader> OpenJsonLines(LineReader& lines,
                                            std::span<const std::string> columns) {
  return std::make_unique<JsonReader>(lines, columns);
}

}  // namespace tallymark::readers
