#ifndef TALLYMARK_CLI_UPDATE_H_
#define TALLYMARK_CLI_UPDATE_H_

#include <optional>
#include <string>
#include <vector>

#include "dynamic/result.h"

namespace tallymark::cli {

// One window from watch, with the counts of the stream so far.
struct Update {
  Section window;
  Rejections rejected;
  std::optional<JoinCounts> join = std::nullopt;
  std::vector<std::string> alerts = {};
  bool is_first = false;
};

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_UPDATE_H_
