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
  Flag versus, quantile, huber_delta, tweedie_power, calibration_bins, confidence;
  bool intervals = false;
  std::vector<std::string> metrics, by;
  Flag max_slices;
  Flag encoding;
  bool row_names = false;
  Flag time, time_unit, time_format, window, step;
  Flag id, default_label;
  bool skip_bad = false;
};

struct EvalFlags {
  std::vector<std::string> files;
  InputFlags input;
  Flag labels, save, threads;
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
  bool paired = false;
  std::string format = "table";
};

struct CurveFlags {
  std::string file;
  std::string kind;
  Flag of_class;
  std::string format = "table";
};

struct ThresholdFlags {
  std::string file;
  Flag threshold, best, min_precision, max_fpr;
  Flag beta, fp_cost, fn_cost, prevalence;
  std::string format = "table";
};

struct CompareFlags {
  std::string a, b;
  std::string format = "table";
};

struct ReportFlags {
  std::string file;
  std::string output;
  std::string title = "Model quality";
  Flag rank_by, min_rows;
};

// An ExitStatus if there is nothing left to do: help or a complaint has been printed.
using Command = std::variant<ExitStatus, EvalFlags, MergeFlags, MetricsFlags, WatchFlags,
                             CurveFlags, ThresholdFlags, CompareFlags, ReportFlags>;

Command ParseFlags(int argc, const char* const* argv);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_FLAGS_H_
