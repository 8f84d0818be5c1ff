#ifndef TALLYMARK_CLI_CHECKPOINT_H_
#define TALLYMARK_CLI_CHECKPOINT_H_

#include <chrono>
#include <string>
#include <string_view>

#include "cli/monitor.h"
#include "readers/line_reader.h"
#include "readers/row_decoder.h"

namespace tallymark::cli {

// The file in which watch keeps its monitor, and its place in the input.
class Checkpoint {
 public:
  Checkpoint(std::string path, Monitor& monitor) : path_(std::move(path)), monitor_(monitor) {}

  // Restores the monitor, if the file exists.
  absl::Status Load();

  // Once the header has been read: moves on to where the last run stopped, if
  // the input is the file that it read. Both must outlive later calls.
  absl::Status Resume(readers::LineReader& lines, readers::RowDecoder& decoder);

  // Notes that the monitor holds all rows up to the reader's position.
  void Advance() {
    place_ = lines_->position();
    if (head_size_ == 0) head_size_ = place_.offset;
    unsaved_ = true;
  }

  // Saves at the next chance, so that a restart seldom prints a window again.
  void Hurry() { urgent_ = true; }

  // About once a second while rows come, but never more than a tenth of the time.
  absl::Status SaveIfDue();
  absl::Status Save();

 private:
  using Clock = std::chrono::steady_clock;

  // Tells a file that has grown from one that has been replaced or edited.
  struct Fingerprint {
    uint64_t head = 0;  // of the bytes up to the end of the first row
    uint64_t tail = 0;  // of those just before the place
  };

  absl::Status Restore(std::string_view bytes);
  Fingerprint FingerprintOfInput() const;

  std::string path_;
  Monitor& monitor_;
  readers::LineReader* lines_ = nullptr;
  readers::RowDecoder* decoder_ = nullptr;
  readers::LineReader::Position place_;  // saved as offset 0 for a pipe
  uint64_t head_size_ = 0;               // 0 until a row has been read
  Fingerprint fingerprint_;
  std::string learnt_;  // what the decoder knows of the file
  bool unsaved_ = false;
  bool urgent_ = false;
  Clock::time_point saved_at_ = Clock::now();
  Clock::duration save_took_ = {};
};

// The state within a checkpoint, or else the bytes as they are.
std::string_view MergeablePart(std::string_view bytes);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_CHECKPOINT_H_
