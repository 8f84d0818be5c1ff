#include "readers/plain_scanner.h"

#include <fast_float/fast_float.h>

#include <algorithm>

#include "tallymark/ids.h"
#include "tallymark/internal/state_access.h"
#include "tallymark/text.h"

namespace tallymark::readers {

std::optional<PlainScanner> PlainScanner::For(const RowDecoder& decoder, const CsvLayout& layout) {
  if (decoder.id_ || !decoder.arrays_.empty() || decoder.has_lists_) return std::nullopt;
  PlainScanner scanner(decoder, layout);
  scanner.cells_.resize(layout.width);
  bool each_once = true;
  const auto use = [&](const RowDecoder::Column& column, Cell cell) {
    if (!column) return;
    if (!layout.names.empty()) cell.heading = layout.names[*column];
    each_once &= std::exchange(scanner.cells_[layout.places[*column]], cell).kind == Kind::kUnused;
  };
  for (size_t key = 0; key < decoder.schema_.keys.size(); ++key) use(key, {Kind::kKey, key});
  AnyAccumulator like = decoder.like_;
  const std::vector<internal::ValueSet> good = internal::StateAccess::Of(like).GoodValues();
  scanner.checks_rows_ = good.empty() || !decoder.schema_.missing.numbers().empty();
  for (const RowDecoder::Value& value : decoder.values_) {
    if (value.type == ColumnType::kCluster) {
      use(value.column, {Kind::kCluster, value.place});
      continue;
    }
    const Kind label = value.is_truth ? Kind::kTrueLabel : Kind::kPredictedLabel;
    const Kind kind = value.type == ColumnType::kClass   ? Kind::kClass
                      : value.type == ColumnType::kLabel ? label
                                                         : Kind::kNumber;
    use(value.column,
        {kind, value.place, {}, good.empty() ? internal::ValueSet() : good[value.place]});
  }
  use(decoder.weight_, {Kind::kWeight, 0, {}, internal::kGoodWeights});
  use(decoder.time_, {Kind::kTime});
  use(decoder.query_, {Kind::kQuery});
  // A line that repeats the header must not pass. A cell that is read as text is compared with its
  // heading, and a number cannot be a heading that is not one.
  const auto may_pass = [](const Cell& cell) {
    const bool is_quick =
        cell.kind == Kind::kNumber || cell.kind == Kind::kWeight || cell.kind == Kind::kTrueLabel;
    return cell.kind == Kind::kUnused || cell.kind == Kind::kKey ||
           (is_quick && PlainNumber(cell.heading));
  };
  if (!each_once || std::ranges::all_of(scanner.cells_, may_pass)) return std::nullopt;
  return scanner;
}

Row PlainScanner::BlankRow() const {
  Row row;
  row.values = decoder_->blank_;
  row.key.resize(decoder_->schema_.keys.size());
  return row;
}

inline const char* PlainScanner::SkipCell(const char* at) const {
  const auto skip_to = [&](char last) {
    while (*at != last && *at != '"' && *at != '\n' && *at != '\r') ++at;
  };
  if (*at != '"') {
    skip_to(separator_);
    return at;
  }
  if (!has_quoting_) return nullptr;
  // A doubled quote reads as the end of one quoted part and the start of the next.
  while (*at == '"') {
    ++at;
    skip_to('"');
    if (*at++ != '"') return nullptr;
  }
  return at;
}

inline const char* PlainScanner::ScanNumber(const char* at, const char* end, double& number) const {
  const bool quoted = *at == '"';
  if (quoted) ++at;
  const auto [after, error] = fast_float::from_chars(at, end, number);
  if (error != std::errc() || !decoder_->numbers_.Knows({at, after})) return nullptr;
  if (!quoted) return after;
  return *after == '"' && has_quoting_ ? after + 1 : nullptr;
}

bool PlainScanner::ReadClassName(std::string_view text, std::string& name) const {
  const std::vector<std::string>& known = decoder_->like_.settings().classes;
  absl::StatusOr<std::string> read = ReadClass(text, known);
  if (!read.ok() || !text::IsUtf8(text) || (known.empty() && !decoder_->classes_.contains(*read)))
    return false;
  name = *std::move(read);
  return true;
}

[[gnu::noinline]] bool PlainScanner::Passes(const AnyRow& values) const {
  for (const double missing : decoder_->schema_.missing.numbers()) {
    if (values.weight == missing || std::ranges::count(values.numbers, missing) > 0) return false;
  }
  return !decoder_->like_.Check(values);
}

[[gnu::noinline]] const char* PlainScanner::ScanText(const Cell& cell, const char* at,
                                                     Row& row) const {
  const char* const after = SkipCell(at);
  if (after == nullptr) return nullptr;
  std::string_view text(at, after);
  if (*at == '"') {
    text = text.substr(1, text.size() - 2);
    if (text.find('"') != std::string_view::npos) return nullptr;
  }
  if (!keeps_spaces_) text = Trimmed(text);
  if (cell.kind == Kind::kKey) {
    row.key[cell.place] = text;
    return text::IsUtf8(text) ? after : nullptr;
  }
  // Any other spelling of a missing value is neither a time nor a label that has been met.
  if (decoder_->schema_.missing.HasName(text) || text == cell.heading) return nullptr;
  if (cell.kind == Kind::kTime) return decoder_->times_.ReadKnown(text, row.time) ? after : nullptr;
  if (cell.kind == Kind::kQuery) {
    if (row.query != text) row.query = text;
    return after;
  }
  if (cell.kind == Kind::kCluster) {
    row.values.numbers[cell.place] = Cluster(text);
    return after;
  }
  if (cell.kind == Kind::kClass)
    return ReadClassName(text, row.values.texts[cell.place]) ? after : nullptr;
  const std::optional<double> label =
      (cell.kind == Kind::kTrueLabel ? decoder_->true_labels_ : decoder_->predicted_labels_)
          .Known(text);
  if (label) row.values.numbers[cell.place] = *label;
  return label ? after : nullptr;
}

// Inlined, fast_float sheds its tests of options that are constant here.
[[gnu::flatten]] const char* PlainScanner::Scan(const char* at, const char* end, Row& row) const {
  // The general reader drops a byte order mark at the start of any line.
  if (*at == '\xef' && WithoutByteOrderMark({at, end}).data() != at) return nullptr;
  double* const numbers = row.values.numbers.data();
  for (const Cell& cell : cells_) {
    if (&cell != cells_.data() && *at++ != separator_) return nullptr;
    if (cell.kind == Kind::kNumber || cell.kind == Kind::kWeight) {
      double& number = cell.kind == Kind::kNumber ? numbers[cell.place] : row.values.weight;
      at = ScanNumber(at, end, number);
      if (!cell.values.Has(number) && number != 0) return nullptr;
    } else if (cell.kind == Kind::kUnused) {
      at = SkipCell(at);
    } else if (cell.kind == Kind::kTrueLabel && (*at | 1) == '1' && at[1] != '.' &&
               decoder_->true_labels_.KnowsDigits()) {
      numbers[cell.place] = *at++ - '0';
    } else {
      at = ScanText(cell, at, row);
    }
    if (at == nullptr) return nullptr;
  }
  if (*at == '\r') ++at;
  if (*at != '\n' || (checks_rows_ && !Passes(row.values))) return nullptr;
  return at + 1;
}

bool PlainScanner::IsOneRecord(std::string_view text) const {
  if (text.empty()) return false;
  const char* at = SkipCell(text.data());
  while (at != nullptr && *at == separator_) at = SkipCell(at + 1);
  if (at == nullptr || !(*at == '\n' || (*at == '\r' && at[1] == '\n'))) return false;
  const auto is_content = [&](char c) {
    return c != separator_ && c != ' ' && c != '\t' && c != '"';
  };
  return std::ranges::any_of(WithoutByteOrderMark({text.data(), at}), is_content);
}

}  // namespace tallymark::readers
