#ifndef TALLYMARK_FILES_H_
#define TALLYMARK_FILES_H_

// Reads predictions from CSV and JSON Lines files, as the command does. Link tallymark::readers.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "tallymark/monitor.h"
#include "tallymark/tally.h"

namespace tallymark {
namespace readers {
struct Input;
}

struct FileProgress {
  size_t file;  // its place among the paths, from 0
  size_t files;
  uint64_t lines;               // read so far from this file
  std::optional<double> share;  // of the file, from 0 to 1, unless it is a pipe
};

// What a reader tells its caller. Both run on the caller's thread.
struct FileHooks {
  // It hears of rows that were skipped, and of text that may have been misread.
  std::function<void(const std::string&)> on_warning = nullptr;
  // ReadInto calls it before each read from a file.
  std::function<void(const FileProgress&)> on_progress = nullptr;
};

// Knows which columns of a table hold what, and how they are written.
//
//   absl::StatusOr<FileReader> reader =
//       FileReader::Create({{"task", "binary"}, {"truth", "clicked"}, {"score", "p"}});
//   absl::StatusOr<Tally> tally = Tally::Create(reader->like(), {.by = {"region"}});
//   absl::Status status = reader->ReadInto(*tally, paths).status();
//
// The names that a state is sliced by are the columns that hold its keys. The path "-" is standard
// input. docs/evaluate/files.md says what a file may look like. A failure names the file and line.
class FileReader {
 public:
  // The options that name the task and the columns, and say how the file is written.
  static OptionList Declared();
  // The further options that only ReadInto uses, and that only Follow does.
  static OptionList DeclaredForReadInto();
  static OptionList DeclaredForFollow();

  // It takes those options, and those of the task. The columns that are named choose the task's
  // variant and kind of score, so that `versus` gives a paired task. Fails with kInvalidArgument.
  //
  // Parquet needs one more option, `parquet_converter`: a program and its first arguments, which it
  // runs on each such file. The Python package's _tallymark_command.py is one.
  static absl::StatusOr<FileReader> Create(NamedOptions options, FileHooks hooks = {});
  // The same, but it may look at the start of this file to settle what the options leave open:
  // whether the `truth` "a,b" of a regression is one column or two, and how many entries an array
  // has whose labels are not named. Without a file, those are one column and one label.
  static absl::StatusOr<FileReader> CreateFor(const std::optional<std::string>& path,
                                              NamedOptions options, FileHooks hooks = {});

  // An accumulator, without rows, for what it reads.
  const AnyAccumulator& like() const;
  // What Warnings should know of how it reads.
  InputHints hints() const;

  // Fails with kInvalidArgument if its options do not suit this tally, which ReadInto checks too.
  absl::Status CheckFor(const Tally& tally) const;
  // Adds the rows of the files. A row that lacks a value is counted as rejected. Any other bad row
  // stops it, unless `skip_bad` is set, and then the tally has some of the rows before that one.
  // With `labels`, it returns what became of the predictions and the labels.
  absl::StatusOr<std::optional<JoinCounts>> ReadInto(Tally& tally,
                                                     std::span<const std::string> paths) const;

  // The options with its `default_label`, for a monitor that is to follow this path. Fails with
  // kInvalidArgument if its own options do not suit them.
  absl::StatusOr<MonitorOptions> Complete(MonitorOptions options, const std::string& path) const;
  // Gives a monitor each row of a file or a pipe as soon as it comes, and counts the bad ones. At
  // the end of the input it calls Finish or, if the monitor has a checkpoint, saves that. With one,
  // it starts where the last run stopped, though the file has been rotated since, and saves
  // whenever that is due. With `follow`, a file has no end, and windows close by the clock while a
  // live one is quiet. It waits for a store that falls behind. docs/monitor/watch.md has the rules.
  //
  // It asks `go_on` after each row and while it waits. kCancelled ends the input, and any other
  // failure is returned at once. It also fails, at the end, if rows came and it rejected them all.
  absl::Status Follow(Monitor& monitor, const std::string& path,
                      const std::function<absl::Status()>& go_on = absl::OkStatus) const;

 private:
  explicit FileReader(std::shared_ptr<const readers::Input> input) : input_(std::move(input)) {}

  std::shared_ptr<const readers::Input> input_;
};

}  // namespace tallymark

#endif  // TALLYMARK_FILES_H_
