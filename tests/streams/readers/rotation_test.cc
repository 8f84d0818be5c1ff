// Seeded schedules of writes, rotations, stops and kills, which must end in the bytes of one pass.
// The schedule goes on between the follower's own steps, so each seed is one interleaving.

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/scratch.h"
#include "tallymark/files.h"
#include "tallymark/text.h"

namespace tallymark::test {
namespace {

namespace fs = std::filesystem;
using text::Cat;

// A program that writes a log, and another that rotates it, one system call at a time.
class RotatingLog {
 public:
  RotatingLog(const fs::path& folder, unsigned seed)
      : random_(seed), path_(folder / "app.log"), copies_(seed % 2 == 1) {
    Reopen();
  }
  RotatingLog(const RotatingLog&) = delete;
  RotatingLog& operator=(const RotatingLog&) = delete;
  ~RotatingLog() { close(file_); }

  const fs::path& path() const { return path_; }
  const std::string& all() const { return all_; }
  const std::string& history() const { return history_; }
  bool is_rotating() const { return !steps_.empty(); }
  bool OneIn(unsigned n) { return random_() % n == 0; }

  void Step() {
    if (steps_.empty() && OneIn(4)) PlanRotation();
    if (steps_.empty()) return Write(/*whole=*/OneIn(2));
    steps_.front()();
    steps_.pop_front();
  }

  void Write(bool whole) {
    for (size_t rows = random_() % (OneIn(8) ? 400 : 6); rows > 0; --rows) {
      const auto y = random_() % 1000;
      const std::string row = is_json_ ? Cat("{\"t\":", ++time_, ",\"y\":", y, ",\"p\":1}\n")
                                       : Cat(++time_, ",", y, ",1", line_end_);
      unwritten_ += row;
      all_ += row;
    }
    const size_t size = whole ? unwritten_.size() : random_() % (unwritten_.size() + 1);
    EXPECT_EQ(write(file_, unwritten_.data(), size), static_cast<ssize_t>(size));
    unwritten_.erase(0, size);
    history_ += Cat(" write ", size, whole ? "" : "...");
  }

 private:
  fs::path Old(int age, std::string_view packing = "") const {
    return is_dated_ ? Cat(path_.native(), "-", 20240500 + rotations_ - age + 1, packing)
                     : Cat(path_.native(), ".", age, packing);
  }

  void Reopen() {
    if (file_ >= 0) close(file_);
    file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (appends_ ? O_APPEND : 0), 0666);
    unwritten_ = header_;
  }

  void Plan(const char* name, std::function<void()> step) {
    steps_.emplace_back([this, name, step = std::move(step)] {
      history_ += Cat(" ", name);
      step();
    });
  }

  void PlanRotation() {
    ++rotations_;
    for (int age = rotations_ - 1; age > 0 && !is_dated_; --age) {
      Plan("shift", [this, age] {
        const char* packing = exists(Old(age)) ? "" : ".gz";
        rename(Old(age, packing), Old(age + 1, packing));
      });
    }
    if (copies_) {
      Plan("copy", [this] { copy_file(path_, Old(1)); });
      Plan("truncate", [this] { resize_file(path_, 0); });
    } else {
      Plan("rename", [this] { rename(path_, Old(1)); });
      if (OneIn(2)) Plan("create", [this] { std::ofstream created(path_); });
      Plan("finish", [this] { Write(/*whole=*/true); });
      Plan("reopen", [this] { Reopen(); });
    }
    if (packed_at_ == 0 || packed_at_ > rotations_) return;
    Plan("gzip", [this] {
      const std::string text =
          (std::stringstream() << std::ifstream(Old(packed_at_)).rdbuf()).str();
      gzFile packed = gzopen(Old(packed_at_, ".gz").c_str(), "wb1");
      gzwrite(packed, text.data(), static_cast<unsigned>(text.size()));
      gzclose(packed);
      last_write_time(Old(packed_at_, ".gz"), last_write_time(Old(packed_at_)));
    });
    Plan("remove", [this] { remove(Old(packed_at_)); });
  }

  std::mt19937 random_;
  const fs::path path_;
  const bool copies_;
  const bool is_json_ = OneIn(3);
  const bool is_dated_ = OneIn(3);
  const bool appends_ = !OneIn(4);  // else a truncation leaves a hole
  const int packed_at_ = static_cast<int>(random_() % 3);
  const std::string line_end_ = OneIn(4) ? "\r\n" : "\n";
  const std::string header_ = is_json_ ? "" : "t,y,p" + line_end_;
  int file_ = -1;
  int rotations_ = 0;
  int64_t time_ = 1'700'000'000;
  std::string all_ = header_;
  std::string unwritten_;
  std::string history_;
  std::deque<std::function<void()>> steps_;
};

class Rotation : public ScratchTest, public testing::WithParamInterface<unsigned> {
 protected:
  absl::StatusOr<std::string> Run(const fs::path& path, const char* checkpoint, bool follow,
                                  const std::function<absl::Status(Monitor&)>& go_on) {
    const FileReader reader = *FileReader::Create(
        {{"task", "regression"}, {"truth", "y"}, {"pred", "p"}, {"time", "t"}, {"follow", follow}},
        {[this](const std::string& warning) { warnings_ += warning + "\n"; }});
    Monitor monitor = *Monitor::Create(
        reader.like(), {.window = absl::Minutes(10), .checkpoint = folder() / checkpoint});
    TALLYMARK_RETURN_IF_ERROR(reader.Follow(monitor, path, [&] { return go_on(monitor); }));
    rows_ = monitor.Total().rows();
    return monitor.Snapshot().Serialize();
  }

  std::string warnings_;
  uint64_t rows_ = 0;
};

TEST_P(Rotation, EndsInTheBytesOfOnePass) {
  const auto to_the_end = [](Monitor&) { return absl::OkStatus(); };
  const absl::Status killed = absl::InternalError("killed");
  RotatingLog log(folder(), GetParam());
  log.Write(/*whole=*/true);
  std::string runs;
  for (int run = 0; run < 6; ++run) {
    const bool follow = log.OneIn(2) || !exists(log.path());
    absl::Status end = log.OneIn(2) ? killed : absl::CancelledError();
    runs += Cat(" ", log.history().size(), follow ? ":follow" : ":once", end == killed ? "!" : "");
    int steps_left = 10;
    const auto outcome = Run(log.path(), "state", follow, [&](Monitor& monitor) {
      if (log.OneIn(20)) monitor.AwaitCheckpoint(absl::ZeroDuration());
      if (steps_left <= 0) return end;
      for (; log.OneIn(2); --steps_left) log.Step();
      return absl::OkStatus();
    });
    ASSERT_TRUE(outcome.ok() || outcome.status() == killed) << outcome.status() << log.history();
    while (!log.OneIn(8)) log.Step();
  }
  while (log.is_rotating()) log.Step();
  log.Write(/*whole=*/true);
  const absl::StatusOr<std::string> resumed = Run(log.path(), "state", false, to_the_end);
  ASSERT_TRUE(Succeeds(resumed));
  const uint64_t rows = rows_;
  EXPECT_TRUE(resumed == Run(FileWith(log.all()), "one-pass", false, to_the_end))
      << rows << " rows of " << rows_ << " after" << log.history() << "\nwith runs at" << runs
      << "\n"
      << warnings_;
  EXPECT_THAT(warnings_, testing::Not(testing::HasSubstr("lost")));
}

INSTANTIATE_TEST_SUITE_P(Seeded, Rotation, testing::Range(0U, 60U));

}  // namespace
}  // namespace tallymark::test
