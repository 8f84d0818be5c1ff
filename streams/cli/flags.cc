#include "cli/flags.h"

#include <CLI/CLI.hpp>

#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  tallymark eval sales.csv --task regression --truth actual --pred forecast
  tallymark eval part1.csv --task binary --truth label --score p --save part1.state
  tallymark merge part*.state --format json

Run tallymark COMMAND --help for a command's flags.
Exit status: 0 done, 1 bad data or state, 2 bad usage.)";

constexpr const char* kEvalExamples = R"(Examples:
  tallymark eval sales.csv --task regression --truth actual --pred forecast --metrics all
  tallymark eval mail.csv --task binary --truth class --positive spam --score p --threshold 0.8
  gzip -dc logits.csv.gz | tallymark eval - --task binary --truth y --score z --score-kind logit

Rows with a missing value (empty, NA, NaN, null) are skipped and counted.
Any other bad row stops the run, unless --skip-bad.)";

constexpr const char* kMergeExamples = R"(Examples:
  tallymark merge part*.state --save total.state
  tallymark merge total.state --metrics roc_auc,log_loss --format json

The result has the bytes of one pass over all the rows, in whatever order the states come.)";

const CLI::IsMember kTasks({"regression", "binary"});

// Each use of the flag takes one argument, so that it cannot swallow a file name.
void AddList(CLI::App& app, const std::string& flag, std::vector<std::string>& list,
             const std::string& type, const std::string& help) {
  app.add_option(flag, list, help)->type_name(type)->delimiter(',')->allow_extra_args(false);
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
  app.add_option("--score", flags.score, "Binary: the column of scores, instead of --pred")
      ->type_name("COL");
  app.add_option("--weight", flags.weight, "The column of row weights, from 0 to 1e15")
      ->type_name("COL");
  AddList(app, "--metrics", flags.metrics, "NAME,...",
          "The metrics, or all; see tallymark metrics");
  app.add_option("--positive", flags.positive,
                 "Binary: the positive label; all others are negative")
      ->type_name("LABEL");
  app.add_option("--score-kind", flags.score_kind, "Binary: what a score is (default: probability)")
      ->type_name("")
      ->check(CLI::IsMember({"probability", "logit", "raw"}));
  app.add_option("--threshold", flags.threshold,
                 "Binary: positive when score >= T (default: 0.5; logit and raw: 0)")
      ->type_name("T");
  app.add_option("--beta", flags.beta, "Binary: the weight of recall in fbeta (default: 1)")
      ->type_name("B");
  app.add_option("--bins", flags.bins,
                 "Binary: areas are exact up to N distinct scores (default: 16384)")
      ->type_name("N");
  app.add_option("--decimal", flags.decimal, "The decimal mark, where a file leaves it in doubt")
      ->type_name("")
      ->check(CLI::IsMember({"point", "comma"}));
  app.add_flag("--skip-bad", flags.skip_bad, "Count bad rows and go on");
}

void Describe(CLI::App& app, EvalFlags& flags) {
  app.add_option("files", flags.files, "Tables of predictions; - is standard input")
      ->type_name("FILE")
      ->required();
  AddInput(app, flags.input);
  AddSave(app, flags.save);
  app.footer(kEvalExamples);
}

void Describe(CLI::App& app, MergeFlags& flags) {
  app.add_option("states", flags.files, "Files written by --save; - is standard input")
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
  app.footer("Example:\n  tallymark metrics --task binary");
}

template <class Flags>
void AddCommand(CLI::App& app, const std::string& name, const std::string& help, Command& chosen) {
  const auto flags = std::make_shared<Flags>();
  CLI::App& command = *app.add_subcommand(name, help);
  Describe(command, *flags);
  AddFormat(command, flags->format);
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
  AddCommand<MetricsFlags>(app, "metrics", "List the metrics, with their aliases and formulas",
                           chosen);
  app.footer(kOverview);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kDone;
  } catch (const CLI::ParseError& error) {
    return Conclude(UsageError(internal::Cat(internal::Printable(error.what()), "; see --help")));
  }
  if (app.get_subcommands().empty()) std::cerr << app.help();
  return chosen;
}

}  // namespace tallymark::cli
