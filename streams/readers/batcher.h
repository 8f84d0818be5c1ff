#ifndef TALLYMARK_READERS_BATCHER_H_
#define TALLYMARK_READERS_BATCHER_H_

#include <cstddef>

#include "readers/row_decoder.h"
#include "tallymark/tally.h"

namespace tallymark::readers {

// Gathers a file's rows into columns on their way to a tally, which must outlive it.
class Batcher {
 public:
  explicit Batcher(Tally& tally);

  void Add(const Row& row) {
    buffer_.Append(row.values, row.key, row.time);
    if (buffer_.size() == batch_rows_) Flush();
  }
  void Reject(Row& row, Rejection reason);

  // The tally, with every row so far.
  Tally& Flush();

  // Whether the rows that have reached the tally fill more than kMaxOpenPanes.
  bool is_full() const { return is_full_; }

 private:
  Tally& tally_;
  bool timed_;
  EventBuffer buffer_;
  size_t batch_rows_;
  bool is_full_ = false;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_BATCHER_H_
