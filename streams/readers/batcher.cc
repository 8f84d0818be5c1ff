#include "readers/batcher.h"

#include <algorithm>
#include <cmath>

namespace tallymark::readers {
namespace {

// A batch stays in the cache, unless it has to give each of many slices a run of rows.
size_t BatchRows(const Tally& tally) {
  constexpr size_t kValues = size_t{1} << 13;
  const Settings& settings = tally.like().settings();
  size_t width = 0;
  for (const ColumnInfo& column : settings.task_info->columns)
    width += std::max<size_t>(column.NumbersIn(settings), 1);
  return std::max<size_t>((tally.options().by.empty() ? kValues : 32 * kValues) / width, 1);
}

}  // namespace

Batcher::Batcher(Tally& tally, FileQueries* queries)
    : tally_(tally),
      queries_(queries),
      buffer_(tally.like(), tally.options().by.size(), tally.options().window.has_value()),
      batch_rows_(BatchRows(tally)) {}

void Batcher::AddItem(const Row& row, std::optional<Rejection> fault) {
  queries_->Take(row, fault);
  if (!queries_->status().ok()) status_.Update(queries_->status());
}

void Batcher::Reject(Row& row, Rejection reason) {
  if (queries_ != nullptr) return AddItem(row, reason);
  // Missing values are common, and a weight of NaN has the row counted as missing where it belongs,
  // without cutting the batch short.
  if (reason == Rejection::kMissing) {
    row.values.weight = NAN;
    return Add(row);
  }
  // Which slices get in under the cap depends on the order of all rows.
  Flush().Reject(reason, row.place());
}

Tally& Batcher::Flush() {
  if (buffer_.size() > 0) status_.Update(tally_.AddBatch(buffer_.events()).status());
  buffer_.Clear();
  list_numbers_ = 0;
  if (queries_ != nullptr) status_.Update(queries_->status());
  status_.Update(tally_.CheckSize());
  return tally_;
}

}  // namespace tallymark::readers
