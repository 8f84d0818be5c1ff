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

// What rows are read, and into what kind of accumulator.
struct InputFlags {
  std::string task;
  std::string truth;
  std::optional<std::string> pred, score, weight, positive, score_kind, decimal;
  // As text, so that they are read just as the numbers in a file are.
  std::optional<std::string> threshold, beta;
  std::optional<uint32_t> bins;
  std::vector<std::string> metrics;
  bool skip_bad = false;
};

struct EvalFlags {
  std::vector<std::string> files;
  InputFlags input;
  std::optional<std::string> save;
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
using Command = std::variant<ExitStatus, EvalFlags, MergeFlags, MetricsFlags>;

Command ParseFlags(int argc, const char* const* argv);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FLAGS_H_
