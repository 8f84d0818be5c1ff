// The input is a list of changes to the blobs of a small store. The store must then be read and
// written to, or be refused. A change is four bytes: the blob, two for the place in it, and the new
// byte there. A place past the end cuts the blob short instead.

#include <unistd.h>

#include <filesystem>

#include "fuzz/fuzz.h"
#include "store/database.h"
#include "tallymark/live_page.h"
#include "tallymark/store.h"

namespace tallymark::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr absl::Time kStart = absl::FromUnixSeconds(1'714'521'600);

struct Kind {
  const char* task;
  NamedOptions options;
  AnyRow prediction;
};

const std::vector<Kind>& Kinds() {
  static const std::vector<Kind> kinds = {
      {"binary", {{"metrics", "accuracy,roc_auc"}}, AnyRow({0.75})},
      {"multiclass", {{"metrics", "accuracy"}, {"classes", "0,1"}}, AnyRow({0.25, 0.75})}};
  return kinds;
}

// Leaves a row, a prediction and a label that wait, a rule's streak and a bookmark.
absl::Status Write(const fs::path& folder, const Kind& kind, absl::Time now) {
  const MonitorOptions options = {.window = absl::Hours(1),
                                  .by = {"k"},
                                  .wait = absl::Hours(1),
                                  .alerts = {"accuracy <= ago(1h) for 2", "rows < 1"},
                                  .checkpoint = folder / kind.task};
  TALLYMARK_ASSIGN_OR_RETURN(
      monitor, OpenMonitor(AnyAccumulator::Create(kind.task, kind.options).value(), options,
                           {"sqlite:///" + (folder / "db").string(), kind.task},
                           {.on_alert = [](const Alert&) {}, .clock = [now] { return now; }}));
  const int64_t minute = (now - kStart) / absl::Minutes(1);
  for (const int64_t id : {minute, minute + 1, minute - 48}) {
    monitor.AddPrediction(text::Cat(id), kind.prediction, {"eu", now});
    monitor.AddLabel(text::Cat(id + 1), 1, now, LabelMode::kReplace);
  }
  TALLYMARK_RETURN_IF_ERROR(monitor.SaveCheckpoint({.offset = 1}));
  return monitor.Flush();
}

void Read(const fs::path& folder, const Kind& kind) {
  const absl::StatusOr<Monitor> monitor =
      ReadMonitor("sqlite:///" + (folder / "db").string(), kind.task);
  if (!monitor.ok()) return;
  monitor->Look().IgnoreError();
  const absl::StatusOr<History> history = ReadForPage(*monitor, {.tz = "Europe/Paris"});
  if (!history.ok()) return;
  FormatEveryWay(history->Compute());
  Require(Tally::Parse(history->State().Serialize()).ok());
}

// The files of a whole store, in a folder that lasts as long as the program.
struct Original {
  Original() {
    create_directories(folder);
    for (const Kind& kind : Kinds()) {
      for (int step = 0; step < 5; ++step)
        Require(Write(folder, kind, kStart + step * absl::Minutes(50)).ok());
    }
  }
  Original(const Original&) = delete;
  Original& operator=(const Original&) = delete;
  ~Original() { remove_all(folder.parent_path()); }

  fs::path folder = fs::temp_directory_path() / text::Cat("tallymark-fuzz-", getpid()) / "whole";
};

void Change(store::Database& database, std::span<const uint8_t, 4> change) {
  static constexpr std::array<std::pair<const char*, const char*>, 7> kBlobs = {
      {{"monitors", "head"},
       {"monitors", "label_join"},
       {"monitors", "blank"},
       {"panes", "state"},
       {"events", "halves"},
       {"writers", "bookmark"},
       {"alerts", "tracker"}}};
  // The database knows a statement by the address of its text.
  static const auto statements = [] {
    std::vector<std::pair<std::string, std::string>> all;
    all.reserve(kBlobs.size());
    for (const auto& [table, column] : kBlobs) {
      all.emplace_back(
          text::Cat("SELECT ", column, " FROM tallymark_", table),
          text::Cat("UPDATE tallymark_", table, " SET ", column, " = $1 WHERE ", column, " = $2"));
    }
    return all;
  }();
  const auto& [select, update] = statements[change[0] % statements.size()];
  std::vector<std::string> blobs;
  database.Run(select.c_str(), {},
               [&](const store::Record& record) { blobs.emplace_back(record.Bytes(0)); });
  Require(!blobs.empty());
  const std::string& before = blobs[change[0] / statements.size() % blobs.size()];
  std::string after = before;
  const size_t place = (change[1] * size_t{256} + change[2]) % (after.size() + 1);
  if (place < after.size()) {
    after[place] = static_cast<char>(change[3]);
  } else {
    after.resize(std::min<size_t>(after.size(), change[3]));
  }
  if (before.starts_with(kMagic)) after = Resealed(after);
  database.Run(update.c_str(), {store::Blob{after}, store::Blob{before}});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Original original;
  const fs::path folder = original.folder.parent_path() / "changed";
  copy(original.folder, folder);
  {
    const auto database = store::SqliteAt(folder / "db", store::Access::kWrite);
    const auto change_all = [&] {
      for (size_t at = 0; at + 4 <= size; at += 4)
        Change(*database, std::span<const uint8_t, 4>(data + at, 4));
    };
    Require(database->Transact(store::Access::kWrite, change_all).ok());
  }
  for (const Kind& kind : Kinds()) {
    // An empty input shows that only damage makes a write fail.
    Require(Write(folder, kind, kStart + absl::Minutes(250)).ok() || size > 0);
    Read(folder, kind);
  }
  remove_all(folder);
  return 0;
}

}  // namespace tallymark::fuzz
