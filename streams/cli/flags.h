#ifndef TALLYMARK_CLI_FLAGS_H_
#define TALLYMARK_CLI_FLAGS_H_

// The command line, parsed but not yet checked for sense.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cli/console.h"

namespace tallymark::cli {

// Numbers stay text here, so that they are read just as those in a file are.
using Flag = std::optional<std::string>;

// What rows are read, and into what kind of state.
struct InputFlags {
  std::string task;
  std::string truth;
  Flag pred, score, weight, positive, score_kind, decimal, threshold, beta, bins, top_k;
  std::vector<std::string> metrics, by;
  Flag max_slices;
  Flag time, time_unit, window, step;
  Flag id, default_label;
  bool skip_bad = false;
};

struct EvalFlags {
  std::vector<std::string> files;
  InputFlags input;
  Flag labels, save;
  std::string format = "table";
};

struct WatchFlags {
  std::string file = "-";
  InputFlags input;
  Flag last, every;
  Flag lateness, max_ahead, wait, max_pending;
  Flag listen, checkpoint, min_rows;
  std::vector<std::string> alerts;
  std::string format = "table";
};

struct MergeFlags {
  std::vector<std::string> files;
  std::vector<std::string> metrics;
  std::optional<std::string> save;
  std::string format = "table";
};

struct MetricsFlags {
  std::optional<std::string> task;
  std::string format = "table";
};

// An ExitStatus if there is nothing left to do: help or a complaint has been printed.
using Command = std::variant<ExitStatus, EvalFlags, MergeFlags, MetricsFlags, WatchFlags>;

Command ParseFlags(int argc, const char* const* argv);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FLAGS_H_
