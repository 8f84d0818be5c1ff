#ifndef TALLYMARK_CLI_TABLE_FILES_H_
#define TALLYMARK_CLI_TABLE_FILES_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "cli/input.h"
#include "cli/plain_rows.h"
#include "readers/row.h"

namespace tallymark::cli {

// Where the rows of a table go.
struct RowSink {
  // Gets each row without a fault, and may find one of its own.
  std::function<std::optional<readers::Fault>(readers::Row&)> take;
  // Gets each row that is skipped.
  std::function<void(const readers::Row&, Rejection)> reject;
  // If it has an accumulator, the rows that need no more go there instead.
  PlainRows plain = {nullptr, 1};
};

// Reads files to their ends, as eval does: a bad row is a failure unless it is
// missing a value, or bad rows may be skipped.
absl::Status ReadTables(std::span<const std::string> paths, const Input& input, bool skip_bad,
                        const RowSink& sink);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_TABLE_FILES_H_
