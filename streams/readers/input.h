#ifndef TALLYMARK_READERS_INPUT_H_
#define TALLYMARK_READERS_INPUT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "readers/dialect.h"
#include "readers/row_decoder.h"
#include "tallymark/files.h"

namespace tallymark::readers {

// A FileReader's options, checked.
struct Input {
  AnyAccumulator like;
  Dialect dialect;
  Schema schema;  // without keys, which the state names
  std::optional<MonitorOptions::Truth> default_label;
  std::optional<std::string> labels;   // the path of their file
  std::vector<std::string> converter;  // the command that reads Parquet, if there is one
  bool skip_bad;
  size_t threads;
  bool follow;
  FileHooks hooks;
  size_t max_gathered;

  void Warn(const std::string& warning) const {
    if (hooks.on_warning) hooks.on_warning(warning);
  }
  // A column of times and time windows need each other.
  absl::Status CheckTimes(bool has_windows) const;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_INPUT_H_
