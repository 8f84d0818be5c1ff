// The command line. Most flags come from the library's declarations of its options.

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>
#include <set>
#include <sstream>

#include "cli/commands.h"
#include "cli/examples.h"
#include "cli/urls.h"
#include "tallymark/files.h"
#include "tallymark/render_slices.h"
#include "tallymark/thresholds.h"

namespace tallymark::cli {
namespace {

using text::Cat;

std::string TypeName(const OptionInfo& option) {
  switch (option.type) {
    case OptionType::kReal:
      return "NUMBER";
    case OptionType::kWhole:
      if (option.several) return "N,...";
      return option.unlimited.empty() ? "N" : Cat("N|", option.unlimited);
    case OptionType::kDuration:
      return "DURATION";
    case OptionType::kList:
      return option.separator == ',' ? "LIST" : "TEXT";
    case OptionType::kNumbers:
      return option.name == "bins_from" ? "STATE" : "LIST";
    case OptionType::kFlag:
      return "";
    default:
      return option.choices.empty() ? "TEXT" : "CHOICE";
  }
}

// Breaks the help of a flag into lines.
class WrappingFormatter : public CLI::Formatter {
 public:
  std::string make_option_desc(const CLI::Option* option) const override {
    constexpr size_t kWidth = 70;
    std::string help = option->get_description();
    for (size_t start = 0; help.size() - start > kWidth;) {
      const size_t space = help.rfind(' ', start + kWidth);
      if (space == std::string::npos || space < start) break;
      help[space] = '\n';
      start = space + 1;
    }
    return help;
  }
};

// Gives one command its flags.
class Flags {
 public:
  Flags(CLI::App& app, Arguments& arguments) : app_(app), arguments_(arguments) {}

  // An option whose name already has a flag is passed over.
  void Add(const OptionInfo& option, const std::string& group, std::string_view more_help = {}) {
    const std::string name(option.name);
    const std::string flag = FlagFor(name);
    if (app_.get_option_no_throw(flag) != nullptr) return;
    const std::string help = Respell(Cat(option.Help(), more_help), FlagFor);
    const auto set = [&options = arguments_.options, name](const auto& value) {
      options[name] = value;
    };
    CLI::Option* added = nullptr;
    if (option.type == OptionType::kFlag) {
      added = app_.add_flag_function(
          flag, [set](int64_t count) { set(count > 0); }, help);
    } else if (option.type == OptionType::kList) {
      // Each use of the flag takes one argument, so that it cannot swallow a file name.
      added = app_.add_option_function<OptionValue::List>(flag, set, help)->allow_extra_args(false);
      if (option.separator == ',') added->delimiter(',');
    } else {
      added = app_.add_option_function<std::string>(flag, set, help);
    }
    added->group(group)->type_name(TypeName(option));
  }

  void Add(OptionList options, const std::string& group) {
    for (const OptionInfo* option : options) Add(*option, group);
  }

  // The flags of a file's columns, and of every task's options.
  void AddInput() {
    Add(FileReader::Declared(), "Columns and how they are written");
    for (const TaskInfo* task : Tasks()) {
      for (const OptionInfo* option : task->AllOptions()) Add(*option, "Metrics", TasksOf(*option));
    }
  }

  CLI::Option* AddOwn(const std::string& flag, auto& value, const std::string& type,
                      const std::string& help) {
    return app_.add_option(flag, value, help)->type_name(type);
  }

  CLI::Option* AddFiles(const std::string& name, const std::string& type, const std::string& help) {
    return AddOwn(name, arguments_.files, type, help);
  }
  void AddStates(const std::string& name, int count) {
    AddFiles(name, "STATE", "A saved state or a checkpoint; - is standard input.")
        ->required()
        ->expected(count)
        ->allow_extra_args(false);
  }

  // A store or a state, and the span of it to read.
  void AddHistory() {
    AddFiles("input", "URL|STATE",
             "A store, such as sqlite:///quality.db, or a saved state; - is standard input.")
        ->required()
        ->expected(1)
        ->allow_extra_args(false);
    AddOwn("--name", arguments_.name, "NAME",
           "The monitor to read, unless the store has only one.");
    Add(HistoryOptions::Declared(), "Span, windows and slices");
  }

  void AddSave() {
    AddOwn("--save", arguments_.save, "STATE", "Also write the state to this file, for merge.");
  }

  void AddFormat() {
    const auto set = [&format = arguments_.render.format](const std::string& name) {
      format = name == "json" ? Format::kJson : name == "csv" ? Format::kCsv : Format::kTable;
    };
    app_.add_option_function<std::string>("--format", set,
                                          "A table (the default), or CSV or JSON for programs.")
        ->type_name("FORMAT")
        ->check(CLI::IsMember({"table", "csv", "json"}));
  }

  CLI::App& app() { return app_; }
  Arguments& arguments() { return arguments_; }

 private:
  // It says which tasks have the option, unless all do.
  static std::string TasksOf(const OptionInfo& option) {
    std::set<std::string_view> with, all;
    for (const TaskInfo* task : Tasks()) {
      all.insert(task->Predicts());
      if (std::ranges::count(task->AllOptions(), option.name, &OptionInfo::name) > 0)
        with.insert(task->Predicts());
    }
    return with == all ? "" : Cat(" It is for --task ", text::Join(with, " or "), ".");
  }

  CLI::App& app_;
  Arguments& arguments_;
};

void DescribeEval(Flags& flags) {
  flags.AddFiles("files", "FILE", "Tables of predictions; - is standard input.")->required();
  flags.AddInput();
  flags.Add(FileReader::DeclaredForReadInto(), "Options");
  // No window of a whole file ever closes, and its state must merge.
  for (const OptionInfo* option : TallyOptions::Declared()) {
    if (option->name != "lateness" && option->name != "last")
      flags.Add(*option, "Slices and windows");
  }
  // Its rows go in one transaction, so it holds none back.
  for (const OptionInfo* option : StoreOptions::Declared()) {
    if (option->name != "max_held") flags.Add(*option, "Store");
  }
  flags
      .AddOwn("--source", flags.arguments().source, "ID",
              "A name for these rows in the store. They replace the rows that last had that name, "
              "so that a rerun counts once.")
      ->group("Store");
  flags.AddSave();
}

void DescribeWatch(Flags& flags) {
  flags.AddFiles("file", "FILE", "A table of predictions. The default is standard input.")
      ->expected(1)
      ->allow_extra_args(false);
  flags.AddInput();
  flags.Add(FileReader::DeclaredForFollow(), "Options");
  flags.Add(MonitorOptions::Declared(), "Windows, slices, labels and alerts");
  flags.Add(StoreOptions::Declared(), "Store");
  flags.AddOwn("--listen", flags.arguments().listen, "[HOST:]PORT",
               "Serve /metrics and /state, on loopback unless a host is given.");
}

void DescribeHistory(Flags& flags) {
  flags.AddHistory();
  flags.AddSave();
}

void DescribeServe(Flags& flags) {
  flags.AddFiles("store", "URL", "A store, such as sqlite:///quality.db or postgresql://host/db.")
      ->required()
      ->expected(1)
      ->allow_extra_args(false);
  flags
      .AddOwn("--listen", flags.arguments().listen, "[HOST:]PORT",
              "Serve the report and /metrics, on loopback unless a host is given.")
      ->required();
  for (const OptionInfo* option : MonitorOptions::Declared()) {
    if (option->name == "alerts")
      flags.Add(*option, "Options", " It applies to each monitor that has its metrics.");
  }
}

void DescribeMerge(Flags& flags) {
  flags.AddFiles("states", "STATE", "Saved states or checkpoints; - is standard input.")
      ->required();
  flags
      .AddOwn("--metrics", flags.arguments().metrics, "LIST",
              "Keep only these metrics of each state.")
      ->delimiter(',')
      ->allow_extra_args(false);
  flags.AddSave();
}

void DescribeCurve(Flags& flags) {
  flags.AddStates("state", 1);
  flags
      .AddOwn("--kind", flags.arguments().kind, "{roc,pr,calibration}",
              "The ROC, the precision-recall or the calibration curve.")
      ->required();
  flags.AddOwn(FlagFor("of_class"), flags.arguments().of_class, "NAME",
               "Only this class against the rest, or this label of a multilabel task.");
}

void DescribeThreshold(Flags& flags) {
  flags.AddStates("state", 1);
  flags.Add(ThresholdOptions::Declared(), "Options");
}

void DescribeCompare(Flags& flags) {
  flags.AddStates("states", 2);
  flags.Add(ComparisonOptions::Declared(), "Slices");
}

void DescribeGaps(Flags& flags) {
  flags.AddStates("state", 1);
  flags.Add(GapOptions::Declared(), "Options");
}

void DescribeReport(Flags& flags) {
  flags.AddHistory();
  flags
      .AddOwn("--output", flags.arguments().output, "FILE",
              "The page to write; - is standard output.")
      ->required();
  flags.Add(PageOptions::Declared(), "Options");
  flags.app()
      .add_option_function<std::string>(
          "candidate",
          [&files = flags.arguments().files](const auto& file) { files.push_back(file); },
          "A second saved state. The page then shows what changed from the first, as compare does.")
      ->type_name("STATE");
  for (const OptionInfo* option : ComparisonOptions::Declared()) {
    if (option->name != "view") flags.Add(*option, "Options");
  }
}

void DescribeMetrics(Flags& flags) {
  flags.AddOwn("--task", flags.arguments().task, "NAME", "List only the metrics of this task.");
  flags.app().add_flag("--paired", flags.arguments().paired,
                       "List those of two models, as --versus gives them.");
}

struct CommandInfo {
  const char* name;
  const char* help;
  const char* examples;
  void (*describe)(Flags&);
  absl::Status (*run)(Arguments);
};

constexpr auto kCommands = std::to_array<CommandInfo>({
    {"eval", "Compute metrics from files of predictions", kEvalExamples, DescribeEval, RunEval},
    {"merge", "Combine saved states, and show their metrics", kMergeExamples, DescribeMerge,
     RunMerge},
    {"watch", "Follow a file or pipe, and print each window as it closes", kWatchExamples,
     DescribeWatch, RunWatch},
    {"history", "Show any span of a store or a state, by hour, day, week or month",
     kHistoryExamples, DescribeHistory, RunHistory},
    {"serve", "Serve a store as a live report, and as metrics for Prometheus", kServeExamples,
     DescribeServe, RunServe},
    {"curve", "Print a state's ROC, precision-recall or calibration curve", kCurveExamples,
     DescribeCurve, RunCurve},
    {"threshold", "Choose a threshold from a state, or try one", kThresholdExamples,
     DescribeThreshold, RunThreshold},
    {"compare", "Show what changed between two states, and in which slices", kCompareExamples,
     DescribeCompare, RunCompare},
    {"gaps", "Show how far apart a state's slices are in each metric", kGapsExamples, DescribeGaps,
     RunGaps},
    {"report", "Write a state, two states or a store as one HTML page", kReportExamples,
     DescribeReport, RunReport},
    {"metrics", "List the metrics, with their aliases and formulas", kMetricsExamples,
     DescribeMetrics, RunMetrics},
});

// Whether the command's first argument may be a store's URL.
bool TakesStore(absl::Status (*run)(Arguments)) {
  return run == RunHistory || run == RunReport || run == RunServe;
}

// Gives the URL of a store its password back, and refuses a URL in place of a file.
absl::Status PlaceUrls(const Passwords& passwords, Command& command) {
  Arguments& arguments = command.arguments;
  if (const auto store = arguments.options.find("store"); store != arguments.options.end()) {
    std::string url = store->second.text();
    passwords.Restore(url);
    store->second = url;
  }
  // Two sources that differ only in what looks like a password must not replace each other.
  if (arguments.source) passwords.Restore(*arguments.source);
  for (std::string& file : arguments.files) {
    if (command.run == RunServe || (TakesStore(command.run) && IsStoreUrl(file))) {
      passwords.Restore(file);
    } else {
      TALLYMARK_RETURN_IF_ERROR(CheckIsPath(file));
    }
  }
  return absl::OkStatus();
}

}  // namespace

std::variant<ExitStatus, Command> ParseCommandLine(int argc, const char* const* argv) {
  CLI::App app("Model-quality metrics whose partial results merge bit for bit.", "tallymark");
  app.set_version_flag("--version", "tallymark " TALLYMARK_VERSION);
  app.require_subcommand(0, 1);
  app.formatter(std::make_shared<WrappingFormatter>());
  Command chosen = {nullptr, {}};
  for (const CommandInfo& info : kCommands) {
    CLI::App& command = *app.add_subcommand(info.name, info.help);
    Flags flags(command, chosen.arguments);
    info.describe(flags);
    if (info.run != RunReport && info.run != RunServe) flags.AddFormat();
    // Else an unset shell variable would pass for an absent flag, or name a nameless column.
    for (CLI::Option* option : command.get_options()) {
      if (option->check_lname("missing") || (option->check_lname("by") && TakesStore(info.run)))
        continue;
      option->check(
          [](const std::string& value) { return value.empty() ? "the value is empty" : ""; });
    }
    command.footer(info.examples);
    command.callback([&] { chosen.run = info.run; });
  }
  app.footer(kOverview);
  Passwords passwords;
  std::vector<std::string> reversed;
  for (int i = argc - 1; i > 0; --i) reversed.push_back(passwords.Hide(argv[i]));
  try {
    app.parse(reversed);
  } catch (const CLI::Success& request) {
    std::ostringstream help;
    app.exit(request, help);
    return Conclude(Print(help.str()));
  } catch (const CLI::ParseError& error) {
    return Conclude(UsageError(Cat(text::Printable(error.what()), "; see --help")));
  }
  if (const absl::Status status = PlaceUrls(passwords, chosen); !status.ok())
    return Conclude(status);
  // The Python package's launcher sets this.
  const char* converter = std::getenv("TALLYMARK_PARQUET_CONVERTER");
  if (converter != nullptr && (chosen.run == RunEval || chosen.run == RunWatch))
    chosen.arguments.options["parquet_converter"] = converter;
  if (chosen.run != nullptr) return chosen;
  std::cerr << app.help();
  return kBadUsage;
}

}  // namespace tallymark::cli
