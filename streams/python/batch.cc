#include "python/batch.h"

#include "tallymark/ids.h"

namespace tallymark::python {
namespace {

// Some of a batch's rows.
struct Range {
  size_t first, count, of;

  // A column of class scores has several values for each row.
  template <class T>
  std::span<const T> In(const T* values, size_t size) const {
    const size_t width = of == 0 ? 0 : size / of;
    return {values + first * width, count * width};
  }
};

template <class... Types>
Column ColumnAmong(const Array& array, Range rows) {
  Column column;
  const auto view = [&]<class T>(const T* /*type*/) {
    if (array.dtype() == nb::dtype<T>())
      column = rows.In(static_cast<const T*>(array.data()), array.size());
  };
  (view(static_cast<const Types*>(nullptr)), ...);
  if (!column.present()) throw std::invalid_argument("a column's type is not supported");
  return column;
}

Column ColumnOf(const Array& array, Range rows) {
  return ColumnAmong<double, float, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                     int64_t, uint64_t>(array, rows);
}

TextColumn ColumnOf(const Texts& texts, Range rows) {
  const auto& [codes, values] = texts;
  return Require(TextColumn::Dictionary(rows.In(codes.data(), codes.size()), values));
}

AnyColumn ColumnOf(const Lists& lists, Range rows) {
  const auto& [values, offsets] = lists;
  const std::span all(offsets.data(), offsets.size());
  if (all.size() != rows.of + 1) throw std::invalid_argument("a column has too few or many lists");
  return AnyColumn::Lists(ColumnOf(values, {0, 1, 1}), all.subspan(rows.first, rows.count + 1));
}

size_t SizeOf(const BatchColumn& column) {
  if (const auto* numbers = std::get_if<Array>(&column)) return numbers->size();
  if (const auto* lists = std::get_if<Lists>(&column)) return lists->first.size();
  return std::get<Texts>(column).first.size();
}

size_t RowsOf(const BatchColumn& column) {
  if (const auto* lists = std::get_if<Lists>(&column)) return lists->second.size() - 1;
  const auto* numbers = std::get_if<Array>(&column);
  return numbers != nullptr && numbers->ndim() == 2 ? numbers->shape(0) : SizeOf(column);
}

}  // namespace

size_t Batch::rows() const { return ids ? ids->first.size() : RowsOf(columns.at(0)); }

size_t Batch::values() const { return SizeOf(columns.at(columns.size() - (has_clusters ? 2 : 1))); }

Events Batch::Part(size_t first, size_t count) const {
  const Range range = {first, count, rows()};
  Events events;
  for (const auto& column : columns)
    std::visit([&](const auto& each) { events.columns.emplace_back(ColumnOf(each, range)); },
               column);
  if (order) events.columns[columns.size() - (has_clusters ? 2 : 1)].order = &*order;
  if (weights) events.weights = ColumnOf(*weights, range);
  for (const Texts& key : keys) events.keys.push_back(ColumnOf(key, range));
  if (times) events.times = range.In(times->data(), times->size());
  return events;
}

void Batch::ForEachRow(
    absl::FunctionRef<void(const std::string&, AnyRow&, const Place&)> visit) const {
  const size_t count = rows();
  const Events events = All();
  const TextColumn id_column = ColumnOf(ids.value(), {0, count, count});
  std::vector<std::string_view> key;
  for (size_t row = 0; row < count; ++row) {
    AnyRow row_values;
    for (size_t place = 0; place < columns.size(); ++place) {
      const AnyColumn& column = events.columns[place];
      if (column.has_lists()) {
        const auto length = static_cast<size_t>(column.offsets[row + 1] - column.offsets[row]);
        std::vector<double> items(length);
        column.numbers.Read(static_cast<size_t>(column.offsets[row]), length, items.data());
        row_values.AppendList(items);
        continue;
      }
      const auto* numbers = std::get_if<Array>(&columns[place]);
      if (numbers == nullptr) row_values.texts.emplace_back(column.texts[row]);
      const size_t width = numbers == nullptr ? 0 : numbers->size() / count;
      for (size_t k = 0; k < width; ++k) {
        const size_t from = column.order != nullptr ? column.order->places()[k] : k;
        column.numbers.Read(row * width + from, 1, &row_values.numbers.emplace_back());
      }
    }
    if (weights) events.weights.Read(row, 1, &row_values.weight);
    key.clear();
    for (const TextColumn& column : events.keys) key.push_back(column[row]);
    Place place = {SliceView(key)};
    if (times) place.time = absl::FromUnixMicros(events.times[row]);
    visit(CanonicalId(id_column[row]), row_values, place);
  }
}

void DefineBatch(nb::module_& module) {
  const auto create = [](Batch* self, std::vector<BatchColumn> columns,
                         const std::vector<std::string>& order, std::optional<Array> weights,
                         std::vector<Texts> keys, std::optional<ArrayOf<int64_t>> times,
                         std::optional<Texts> ids, bool has_clusters) {
    new (self)
        Batch{std::move(columns), order.empty() ? std::nullopt : std::optional(ScoreOrder(order)),
              std::move(weights), std::move(keys),
              std::move(times),   std::move(ids),
              has_clusters};
  };
  nb::class_<Batch>(module, "Batch").def("__init__", create);
}

}  // namespace tallymark::python
