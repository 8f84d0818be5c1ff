#ifndef TALLYMARK_READERS_ROW_H_
#define TALLYMARK_READERS_ROW_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/time/time.h"
#include "tallymark/rejection.h"
#include "tallymark/rows.h"

namespace tallymark::readers {

// The views are good until the next record. A row with a fault still has its
// time and key, if they could be read.
struct Row {
  std::optional<double> truth, prediction;
  std::optional<double> rival;  // if the settings are paired; 0 without a column
  double weight = 1;
  // For a multiclass task, instead of those. What the file has no column for is
  // filled in with something valid.
  std::optional<ClassRow> classes;
  std::optional<absl::Time> time;
  std::string_view id;
  std::optional<std::span<const std::string_view>> key;
};

// Why a record gives no row.
struct Fault {
  Rejection reason;
  std::string message;  // the column, the cause and the remedy
  // It puts the whole file in doubt, so skipping the row settles nothing.
  bool fatal = false;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_ROW_H_
