#ifndef TALLYMARK_DIAGNOSTICS_H_
#define TALLYMARK_DIAGNOSTICS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "tallymark/result.h"

namespace tallymark {

// What is known of how the rows were read. A state does not keep it.
struct InputHints {
  // The unit in which times that are numbers were read.
  absl::Duration time_unit = absl::Seconds(1);
  // The label that was taken as positive, if one was named.
  std::optional<std::string> positive = std::nullopt;
  // The option with which the user says that predictions are scores, and not classes.
  std::string scores_option = "classes";
  // Whether the user has been told of rejected rows and unusual labels already, as a reader of
  // files tells them, line by line.
  bool rows_were_reported = false;
  // Whether the front end has the option `time_format`.
  bool has_time_format = true;
};

// Signs that the rows behind a result were not read as their owner meant: class names set against
// class numbers, classes or slices that differ only in case or spaces, times in 1970, labels that
// met no prediction, and rows that were rejected or went past the cap on slices. A figure with
// wide bounds gets one too. Each warning is one line. It names options as errors.h describes.
std::vector<std::string> Warnings(const Result& result, const InputHints& hints = {});

}  // namespace tallymark

#endif  // TALLYMARK_DIAGNOSTICS_H_
