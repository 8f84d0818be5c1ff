#ifndef TALLYMARK_BENCH_BULK_INSERT_H_
#define TALLYMARK_BENCH_BULK_INSERT_H_

#include <cstdint>
#include <span>
#include <string>

namespace tallymark::bench {

// A prediction or a label.
struct JoinEvent {
  std::string id;
  bool is_label;
  int64_t time;
  double value;
};

// Puts the events in a new table of the store at this URL, as fast as its database can, and returns
// the seconds that took. It commits every 50,000, as a monitor does. With `by_id`, the table has
// the primary key without which no label could find its prediction.
double BulkInsert(const std::string& url, std::span<const JoinEvent> events, bool by_id);

}  // namespace tallymark::bench

#endif  // TALLYMARK_BENCH_BULK_INSERT_H_
