#ifndef TALLYMARK_READERS_BATCHER_H_
#define TALLYMARK_READERS_BATCHER_H_

#include <cstddef>

#include "readers/item_taker.h"
#include "readers/row_decoder.h"
#include "tallymark/tally.h"

namespace tallymark::readers {

// Gathers a file's rows into columns on their way to a tally, which must outlive it.
class Batcher {
 public:
  // With `queries`, the rows are items, and it hands them on to those.
  explicit Batcher(Tally& tally, FileQueries* queries = nullptr);

  void Add(const Row& row) {
    if (queries_ != nullptr) return AddItem(row, std::nullopt);
    buffer_.Append(row.values, row.key, row.time);
    if (!row.values.lengths.empty()) list_numbers_ += row.values.numbers.size();
    if (buffer_.size() == batch_rows_ || list_numbers_ > kMostListNumbers) Flush();
  }
  void Reject(Row& row, Rejection reason);

  // The tally, with every row so far but those of queries that may go on.
  Tally& Flush();
  FileQueries* queries() const { return queries_; }

  // Fails once the rows have passed the limit of Tally::CheckSize, after which some may be lost.
  const absl::Status& status() const { return status_; }
  bool is_full() const { return !status_.ok(); }

 private:
  static constexpr size_t kMostListNumbers = size_t{1} << 18;

  void AddItem(const Row& row, std::optional<Rejection> fault);

  Tally& tally_;
  FileQueries* queries_;
  EventBuffer buffer_;
  size_t batch_rows_;
  size_t list_numbers_ = 0;  // in the buffer
  absl::Status status_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_BATCHER_H_
