#ifndef TALLYMARK_TESTS_SUPPORT_STREAM_ROWS_H_
#define TALLYMARK_TESTS_SUPPORT_STREAM_ROWS_H_

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "support/random_rows.h"

namespace tallymark::test {

struct StreamRow : Row {
  absl::Time time;
  std::string key;
};

// With a few keys, and times in any order around the Unix epoch.
inline std::vector<StreamRow> StreamRows(const Settings& settings, Spread spread, size_t count,
                                         uint64_t seed) {
  const std::vector<std::string> keys = {"eu", "us", "", std::string("\xff\0\n", 3)};
  Random random(seed + 1);
  std::vector<StreamRow> rows;
  for (const Row& row : RandomRows(settings, spread, count, seed)) {
    const absl::Time time = absl::FromUnixMillis(random.Between(-12000, 12000));
    rows.push_back({row, time, keys[random.Below(keys.size())]});
  }
  return rows;
}

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_STREAM_ROWS_H_
