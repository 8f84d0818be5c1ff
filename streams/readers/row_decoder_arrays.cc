// How a RowDecoder reads cells that hold several values: arrays, objects and lists.

#include <algorithm>
#include <cmath>

#include "readers/row_decoder.h"
#include "tallymark/errors.h"

namespace tallymark::readers {

void Schema::AddArray(Array array, std::vector<std::string> names) {
  array.first_value = values.size();
  array.name_places = ScoreOrder(names).places();
  std::ranges::sort(names);
  array.names = std::move(names);
  values.resize(values.size() + array.places.size());
  arrays.push_back(std::move(array));
}

std::optional<Fault> RowDecoder::Read(const Record& record, Row& row) {
  if (arrays_.empty() || !record.fault.empty()) return ReadCells(record, row);
  spread_.cells = record.cells;
  std::optional<Fault> of_arrays;
  for (size_t array = 0; array < arrays_.size(); ++array) {
    std::optional<Fault> fault = Spread(record, array);
    if (!of_arrays) of_arrays = std::move(fault);
  }
  std::optional<Fault> fault = ReadCells(spread_, row);
  // A half that is bad must not pass for one that has yet to come.
  return of_arrays && (fault || !row.has_truth || !row.has_prediction) ? of_arrays : fault;
}

// If the array is missing or bad, its entries are empty.
std::optional<Fault> RowDecoder::Spread(const Record& record, size_t index) {
  using text::Cat;
  const Schema::Array& array = schema_.arrays[index];
  const size_t column = arrays_[index].column;
  const std::string_view cell = record.cells[column];
  const size_t start = spread_.cells.size();
  const size_t wanted = array.places.size();
  const bool is_array = SplitArray(cell, spread_.cells);
  const size_t found = spread_.cells.size() - start;
  const bool of_labels = values_[array.first_value].type == ColumnType::kLabel;
  if ((is_array && of_labels && SpreadNames(array, start)) || found == wanted) return std::nullopt;
  const auto is_unlisted = [&](std::string_view entry) {
    return of_labels && !schema_.positive && !std::ranges::binary_search(array.names, entry) &&
           !schema_.missing.HasValue(entry) && !LabelReader(std::nullopt).Read(entry).ok() &&
           !PlainNumber(entry);
  };
  const std::span entries = std::span(spread_.cells).subspan(start);
  const auto unlisted = std::ranges::find_if(entries, is_unlisted);
  const std::string stranger = unlisted != entries.end() ? text::Quoted(*unlisted) : "";
  spread_.cells.resize(start);
  spread_.cells.resize(start + wanted);
  if (schema_.missing.HasValue(cell)) return std::nullopt;
  if (cell.starts_with('{')) {
    const absl::Status split = arrays_[index].objects.Split(cell, array.names, array.name_places,
                                                            std::span(spread_.cells).last(wanted));
    if (split.ok()) return std::nullopt;
    return FaultIn(
        record, column, Rejection::kMalformed,
        absl::IsNotFound(split)
            ? Cat("does not have a key for each of the ", wanted, " `", array.parts_option,
                  "` and no other; or give each ", array.option == "score" ? "score" : "value",
                  "'s path in `", array.option, "`")
            : Cat(text::Message(split)));
  }
  const bool of_classes = values_[array.first_value].type == ColumnType::kClassScores;
  if (!is_array) {
    return FaultIn(record, column, Rejection::kMalformed,
                   Cat("is not an array like ", of_labels ? "[1, 0]" : "[0.75, 0.25]",
                       "; name a column for each ",
                       of_classes ? "class" : Cat("of the ", wanted, " `", array.parts_option, "`"),
                       " in `", array.option, "`"));
  }
  if (!stranger.empty()) {
    return FaultIn(
        record, column, Rejection::kUnknownLabel,
        Cat("has the label ", stranger, "; list every label in `", array.parts_option, "`"));
  }
  return FaultIn(record, column, Rejection::kUnequalLengths,
                 Cat("has ", text::Counted(found, of_classes ? "score" : "value"), ", but `",
                     array.parts_option, "` lists ", wanted));
}

// An array may list the labels that a row has, as in ["cat", "dog"], unless a name could be a
// value.
bool RowDecoder::SpreadNames(const Schema::Array& array, size_t start) {
  const auto is_name = [&](std::string_view entry) {
    return std::ranges::binary_search(array.names, entry) &&
           !LabelReader(std::nullopt).Read(entry).ok() && !PlainNumber(entry);
  };
  const std::span entries = std::span(spread_.cells).subspan(start);
  if (schema_.positive || !std::ranges::all_of(entries, is_name) ||
      (entries.empty() && !std::ranges::all_of(array.names, is_name)))
    return false;
  entries_.assign(entries.begin(), entries.end());
  spread_.cells.resize(start);
  spread_.cells.resize(start + array.names.size(), "false");
  for (const std::string_view name : entries_) {
    const auto sorted = std::ranges::lower_bound(array.names, name) - array.names.begin();
    spread_.cells[start + array.name_places[static_cast<size_t>(sorted)]] = "true";
  }
  return true;
}

// Each list has had one number's room in the row so far. That of a half which the record lacks is
// made as long as the other's.
std::optional<Fault> RowDecoder::ReadLists(const Record& record, Row& row) {
  const AnyRow narrow = row.values;
  AnyRow& wide = row.values;
  const auto is_read = [&](const Value& value) {
    return value.column && (value.is_truth ? row.has_truth : row.has_prediction);
  };
  lists_.resize(values_.size());
  const Value* first = nullptr;
  size_t items = 1;
  for (size_t place = 0; place < values_.size(); ++place) {
    const Value& value = values_[place];
    if (!value.is_list || !is_read(value)) continue;
    if (std::optional<Fault> fault = ReadList(record, value, lists_[place])) return fault;
    if (first != nullptr && lists_[place].size() != items) {
      return FaultIn(record, *value.column, Rejection::kUnequalLengths,
                     text::Cat("has ", text::Counted(lists_[place].size(), "item"), ", but ",
                               text::Quoted(NameOf(*first->column)), " has ", items));
    }
    first = &value;
    items = lists_[place].size();
  }
  wide.numbers.clear();
  wide.lengths.clear();
  for (size_t place = 0; place < values_.size(); ++place) {
    const Value& value = values_[place];
    if (value.type == ColumnType::kClass) continue;
    if (!value.is_list) wide.numbers.push_back(narrow.numbers[value.place]);
    if (value.is_list && !is_read(value)) lists_[place].assign(items, narrow.numbers[value.place]);
    if (value.is_list) wide.AppendList(lists_[place]);
  }
  return std::nullopt;
}

std::optional<Fault> RowDecoder::ReadList(const Record& record, const Value& value,
                                          std::vector<double>& numbers) {
  entries_.clear();
  if (!SplitArray(record.cells[*value.column], entries_)) {
    return FaultIn(record, *value.column, Rejection::kMalformed,
                   "is not an array like [3, 0, 1]; if each row is one item, give `query`, the "
                   "column of query ids");
  }
  numbers.clear();
  for (const std::string_view entry : entries_) {
    const auto fault = [&](Rejection reason, std::string_view complaint) {
      return Fault{
          reason,
          text::Cat("column ",
                    text::Quoted(text::Cat(NameOf(*value.column), "[", numbers.size(), "]")), ": ",
                    text::Quoted(entry), " ", complaint)};
    };
    if (schema_.missing.HasValue(entry)) return fault(Rejection::kMissing, "is missing");
    const bool is_true = SameWord(entry, "true");
    const absl::StatusOr<double> number = value.is_truth && (is_true || SameWord(entry, "false"))
                                              ? (is_true ? 1.0 : 0.0)
                                              : numbers_.Read(entry);
    if (!number.ok()) return fault(Rejection::kMalformed, text::Message(number.status()));
    if (value.is_truth && std::isinf(*number))
      return fault(Rejection::kInfinite, "is not a finite number");
    numbers.push_back(*number);
  }
  return std::nullopt;
}

}  // namespace tallymark::readers
