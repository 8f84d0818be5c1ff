#ifndef TALLYMARK_READERS_STREAM_QUERIES_H_
#define TALLYMARK_READERS_STREAM_QUERIES_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "readers/input.h"
#include "readers/item_taker.h"

namespace tallymark::readers {

// How many of the latest queries of a stream are known if they come back.
inline constexpr size_t kQueriesRemembered = 100'000;

// Gathers the rows of a stream for a monitor. A query stays open until another one starts, and one
// that comes back after that is rejected. The input and the monitor must outlive this.
class StreamQueries final : public ItemTaker {
 public:
  StreamQueries(const Input& input, Monitor& monitor);

  bool is_open() const { return open_.has_query(); }
  // The time of the open query, if there is one and it has a time.
  std::optional<absl::Time> open_time() const;
  // The latest time of a query that has been given to the monitor.
  std::optional<absl::Time> newest() const { return newest_; }
  // Gives the monitor the open query, as a whole one.
  void Close();
  // Has it count the open query as rejected, since the input has stopped within it, or may have.
  void Abandon();
  // Warns that it stays open, for the next run.
  void WarnOfOpen() const;
  // Warns of how many queries were rejected whole, for what their rows did not show one by one.
  void Summarize() const;

  bool took_any() const { return took_any_; }
  // Why it rejected a query for the first time, if it has.
  const std::string& first_fault() const { return first_fault_; }
  // Whether a query found no room in the monitor's store.
  bool has_dropped() const { return has_dropped_; }

  // The open query and those that it remembers, for a checkpoint.
  std::string Save() const;
  absl::Status Restore(std::string_view saved);

 private:
  const ItemBuffer& held() const override { return open_; }
  void Append(const Row& row) override;
  void RejectLast(Rejection reason) override { open_.RejectLast(reason); }

  void GiveOpen();
  void Note(std::string_view kind, std::string_view why);

  const Input& input_;
  Monitor& monitor_;
  ItemBuffer open_;
  QueryMemory given_;
  std::optional<absl::Time> newest_;
  std::map<std::string_view, uint64_t> rejected_;
  std::string first_fault_;
  bool took_any_ = false;
  bool has_dropped_ = false;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_STREAM_QUERIES_H_
