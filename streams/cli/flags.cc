#include "cli/flags.h"

#include <CLI/CLI.hpp>
#include <sstream>

#include "cli/examples.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

const CLI::IsMember kTasks({"regression", "binary", "multiclass"});

// Each use of the flag takes one argument, so that it cannot swallow a file name.
void AddList(CLI::App& app, const std::string& flag, std::vector<std::string>& list,
             const std::string& type, const std::string& help) {
  app.add_option(flag, list, help)->type_name(type)->delimiter(',')->allow_extra_args(false);
}

CLI::Option* AddValue(CLI::App& app, const std::string& flag, auto& value, const std::string& type,
                      const std::string& help) {
  return app.add_option(flag, value, help)->type_name(type);
}

void AddState(CLI::App& app, const std::string& name, std::string& file) {
  AddValue(app, name, file, "STATE", "A saved state or checkpoint; - is standard input")
      ->required();
}

void AddFormat(CLI::App& app, std::string& format) {
  app.add_option("--format", format, "table (the default), or csv or json for programs")
      ->type_name("")
      ->check(CLI::IsMember({"table", "csv", "json"}));
}

void AddSave(CLI::App& app, std::optional<std::string>& save) {
  app.add_option("--save", save, "Also write the state to this file, for merge")
      ->type_name("STATE");
}

void AddInput(CLI::App& app, InputFlags& flags) {
  app.add_option("--task", flags.task, "What the model predicts")
      ->type_name("")
      ->required()
      ->check(kTasks);
  app.add_option("--truth", flags.truth, "The column of true values or labels")
      ->type_name("COL")
      ->required();
  app.add_option("--pred", flags.pred, "The column of predicted values or labels")
      ->type_name("COL");
  app.add_option("--score", flags.score,
                 "Instead of --pred, the column of scores; for multiclass one for each class, "
                 "named after it")
      ->type_name("COL");
  app.add_option("--versus", flags.versus,
                 "A second model's predictions, to set against the first's row by row")
      ->type_name("COL");
  app.add_option("--weight", flags.weight, "The column of row weights, from 0 to 1e15")
      ->type_name("COL");
  AddList(app, "--metrics", flags.metrics, "NAME,...",
          "The metrics, or all; see tallymark metrics");
  app.add_option("--positive", flags.positive,
                 "Binary: the positive label; all others are negative")
      ->type_name("LABEL");
  app.add_option("--score-kind", flags.score_kind, "What a score is (default: probability)")
      ->type_name("")
      ->check(CLI::IsMember({"probability", "logit", "raw"}));
  app.add_option("--threshold", flags.threshold,
                 "Binary: positive when score >= T (default: 0.5; logit and raw: 0)")
      ->type_name("T");
  app.add_option("--beta", flags.beta, "Binary: the weight of recall in fbeta (default: 1)")
      ->type_name("B");
  app.add_option("--bins", flags.bins,
                 "Areas and quantiles are exact up to N distinct values (default: 16384)")
      ->type_name("N");
  app.add_option("--top-k", flags.top_k, "Multiclass: the k of top_k_accuracy (default: 2)")
      ->type_name("K");
  AddValue(app, "--calibration-bins", flags.calibration_bins, "N",
           "The ranges of probability, for --metrics calibration (default: 10)");
  AddValue(app, "--quantile", flags.quantile, "Q", "For mean_pinball_loss (default: 0.5)");
  AddValue(app, "--huber-delta", flags.huber_delta, "E", "For huber_loss (default: 1)");
  AddValue(app, "--tweedie-power", flags.tweedie_power, "P",
           "For mean_tweedie_deviance (default: 0)");
  app.add_flag("--intervals", flags.intervals, "Also give confidence intervals");
  AddValue(app, "--confidence", flags.confidence, "C", "The same, at this level (default: 0.95)");
  app.add_option("--decimal", flags.decimal, "The decimal mark, where a file leaves it in doubt")
      ->type_name("")
      ->check(CLI::IsMember({"point", "comma"}));
  AddValue(app, "--encoding", flags.encoding, "NAME",
           "Of the text, such as windows-1252 or UTF-16 (default: UTF-8)");
  app.add_flag("--row-names", flags.row_names,
               "Each row starts with a name that the header lacks, as R writes them");
  AddList(app, "--by", flags.by, "COL,...",
          "Also report each slice: each set of values of these columns");
  app.add_option("--max-slices", flags.max_slices,
                 "Rows of further slices go to an overflow slice (default: 10000)")
      ->type_name("N");
  app.add_option("--time", flags.time, "The column of times: ISO 8601, or Unix numbers")
      ->type_name("COL");
  app.add_option("--time-unit", flags.time_unit, "The unit of Unix numbers (default: s)")
      ->type_name("")
      ->check(CLI::IsMember({"s", "ms", "us", "ns"}));
  AddValue(app, "--time-format", flags.time_format, "PATTERN",
           "For other times, as strftime has it: '%d/%m/%Y %H:%M'");
  app.add_option("--window", flags.window,
                 "Report each time window of this length, such as 1h or 1d")
      ->type_name("D");
  app.add_option("--step", flags.step, "The time between the ends of windows (default: the window)")
      ->type_name("D");
  app.add_option("--id", flags.id, "The column that pairs a prediction with its label")
      ->type_name("COL");
  app.add_option("--default-label", flags.default_label,
                 "The truth of a prediction that gets no label")
      ->type_name("LABEL");
  app.add_flag("--skip-bad", flags.skip_bad, "Count bad rows and go on, as watch always does");
}

void Describe(CLI::App& app, EvalFlags& flags) {
  app.add_option("files", flags.files, "Tables of predictions; - is standard input")
      ->type_name("FILE")
      ->required();
  AddInput(app, flags.input);
  app.add_option("--labels", flags.labels, "Take the truth from this file, by --id")
      ->type_name("FILE");
  AddValue(app, "--threads", flags.threads, "N",
           "Read each CSV file on this many threads (default: 1)");
  AddSave(app, flags.save);
  app.footer(kEvalExamples);
}

void Describe(CLI::App& app, WatchFlags& flags) {
  app.add_option("file", flags.file, "A table of predictions (default: standard input)")
      ->type_name("FILE");
  AddInput(app, flags.input);
  app.add_option("--last", flags.last, "Instead of time windows, the last N accepted rows")
      ->type_name("N");
  app.add_option("--every", flags.every, "Print them every K accepted rows (default: N)")
      ->type_name("K");
  app.add_option("--lateness", flags.lateness,
                 "Keep a window open this long past its end (default: 0s)")
      ->type_name("D");
  app.add_option("--max-ahead", flags.max_ahead,
                 "Reject a time this far past the system clock (default: 10m)")
      ->type_name("D");
  app.add_option("--wait", flags.wait, "With --id: how long a prediction waits for its label")
      ->type_name("D");
  app.add_option("--max-pending", flags.max_pending,
                 "With --id: the most events that wait (default: 1000000)")
      ->type_name("N");
  app.add_option("--listen", flags.listen,
                 "Serve /metrics and /state; on loopback unless a host is given")
      ->type_name("[HOST:]PORT");
  app.add_option("--checkpoint", flags.checkpoint,
                 "Keep open windows in this file, and resume from it")
      ->type_name("STATE");
  app.add_option("--alert", flags.alerts,
                 "Announce, and exit with 3, when a window meets a rule such as 'rmse>3' or "
                 "'recall<0.8,rows>=500'; with --intervals, 'rmse_ci_lower>3' asks that the whole "
                 "interval is past 3")
      ->type_name("RULE")
      ->allow_extra_args(false);
  app.add_option("--min-rows", flags.min_rows,
                 "The fewest rows on which an alert fires (default: 1)")
      ->type_name("N");
  app.footer(kWatchExamples);
}

void Describe(CLI::App& app, MergeFlags& flags) {
  app.add_option("states", flags.files, "Saved states or checkpoints; - is standard input")
      ->type_name("STATE")
      ->required();
  AddList(app, "--metrics", flags.metrics, "NAME,...", "Keep only these metrics of each state");
  AddSave(app, flags.save);
  app.footer(kMergeExamples);
}

void Describe(CLI::App& app, MetricsFlags& flags) {
  app.add_option("--task", flags.task, "Only the metrics of this task")
      ->type_name("")
      ->check(kTasks);
  app.add_flag("--paired", flags.paired, "Those of two models, as with --versus");
  app.footer(kMetricsExamples);
}

void Describe(CLI::App& app, CurveFlags& flags) {
  AddState(app, "state", flags.file);
  AddValue(app, "--kind", flags.kind, "", "ROC, precision-recall or calibration")
      ->required()
      ->check(CLI::IsMember({"roc", "pr", "calibration"}));
  AddValue(app, "--class", flags.of_class, "NAME", "Multiclass: only this class against the rest");
  app.footer(kCurveExamples);
}

void Describe(CLI::App& app, ThresholdFlags& flags) {
  AddState(app, "state", flags.file);
  AddValue(app, "--threshold", flags.threshold, "T", "This threshold (default: the state's own)");
  AddValue(app, "--best", flags.best, "", "Or the threshold that is best by this")
      ->check(CLI::IsMember({"f1", "fbeta", "informedness", "cost"}));
  AddValue(app, "--min-precision", flags.min_precision, "P",
           "Or that of the best recall at this precision or more");
  AddValue(app, "--max-fpr", flags.max_fpr, "F",
           "Or that of the best recall at this false positive rate or less");
  AddValue(app, "--beta", flags.beta, "B", "For --best fbeta (default: the state's)");
  AddValue(app, "--fp-cost", flags.fp_cost, "C",
           "For --best cost: of a false positive (default: 1)");
  AddValue(app, "--fn-cost", flags.fn_cost, "C",
           "For --best cost: of a false negative (default: 1)");
  AddValue(app, "--prevalence", flags.prevalence, "P",
           "Also give precision and npv where this share of rows is positive");
  app.footer(kThresholdExamples);
}

void Describe(CLI::App& app, CompareFlags& flags) {
  AddState(app, "a", flags.a);
  AddState(app, "b", flags.b);
  app.footer(kCompareExamples);
}

void Describe(CLI::App& app, ReportFlags& flags) {
  AddState(app, "state", flags.file);
  AddValue(app, "--output", flags.output, "FILE", "The page; - is standard output")->required();
  AddValue(app, "--title", flags.title, "TEXT", "Its heading");
  AddValue(app, "--rank-by", flags.rank_by, "NAME", "The metric that finds the worst slices");
  AddValue(app, "--min-rows", flags.min_rows, "N",
           "The fewest rows of a slice that is ranked (default: 30)");
  app.footer(kReportExamples);
}

template <class Flags>
void AddCommand(CLI::App& app, const std::string& name, const std::string& help, Command& chosen) {
  const auto flags = std::make_shared<Flags>();
  CLI::App& command = *app.add_subcommand(name, help);
  Describe(command, *flags);
  if constexpr (requires { flags->format; }) AddFormat(command, flags->format);
  // Else an unset shell variable would pass for an absent flag, or name a nameless column.
  for (CLI::Option* option : command.get_options()) {
    option->check(
        [](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
  }
  command.callback([flags, &chosen] { chosen = *flags; });
}

}  // namespace

Command ParseFlags(int argc, const char* const* argv) {
  CLI::App app("Model-quality metrics whose partial results merge bit for bit.", "tallymark");
  app.set_version_flag("--version", "tallymark " TALLYMARK_VERSION);
  app.require_subcommand(0, 1);
  Command chosen = kBadUsage;
  AddCommand<EvalFlags>(app, "eval", "Compute metrics from files of predictions", chosen);
  AddCommand<MergeFlags>(app, "merge", "Combine saved states, and show their metrics", chosen);
  AddCommand<WatchFlags>(app, "watch", "Follow a file or pipe, and print each window as it closes",
                         chosen);
  AddCommand<CurveFlags>(app, "curve", "Print a state's ROC, precision-recall or calibration curve",
                         chosen);
  AddCommand<ThresholdFlags>(app, "threshold", "Choose a threshold from a state, or try one",
                             chosen);
  AddCommand<CompareFlags>(app, "compare", "Show what changed between two states", chosen);
  AddCommand<ReportFlags>(app, "report", "Write a state as one HTML page", chosen);
  AddCommand<MetricsFlags>(app, "metrics", "List the metrics, with their aliases and formulas",
                           chosen);
  app.footer(kOverview);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    app.exit(request, help);
    return Conclude(Print(help.str()));
  } catch (const CLI::ParseError& error) {
    return Conclude(UsageError(internal::Cat(internal::Printable(error.what()), "; see --help")));
  }
  if (app.get_subcommands().empty()) std::cerr << app.help();
  return chosen;
}

}  // namespace tallymark::cli
