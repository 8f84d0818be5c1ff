#ifndef TALLYMARK_CLI_PAGE_PAGE_H_
#define TALLYMARK_CLI_PAGE_PAGE_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "dynamic/tally.h"

namespace tallymark::cli::page {

struct Options {
  std::string title;
  std::optional<std::string> rank_by;  // the metric that finds the worst slices
  uint64_t min_rows;                   // of a slice that is ranked
};

// One HTML file that loads nothing and runs no script. A metric that
// cannot rank slices is a UsageError.
absl::StatusOr<std::string> Render(const Tally& tally, const Options& options);

}  // namespace tallymark::cli::page

#endif  // TALLYMARK_CLI_PAGE_PAGE_H_
