#include "tallymark/state_file.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <iterator>

#include "support/matchers.h"
#include "support/scratch.h"
#include "tallymark/binary.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

namespace fs = std::filesystem;
using StateFile = ScratchTest;

TEST_F(StateFile, ReplacesThroughALinkAndKeepsPermissions) {
  const fs::path file = FileWith("old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  permissions(file, owner_only);
  create_symlink(file, folder() / "link");
  std::ifstream earlier_reader(file);

  ASSERT_TRUE(Succeeds(WriteStateFile(folder() / "link", Regression().Serialize())));
  EXPECT_EQ(ReadStateFile(file).value(), Regression().Serialize());
  EXPECT_EQ(status(file).permissions(), owner_only);
  EXPECT_EQ(std::string(std::istreambuf_iterator<char>(earlier_reader), {}), "old");
}

TEST_F(StateFile, WritesTheTargetOfDanglingLinks) {
  create_directory(folder() / "days");
  fs::create_symlink("days/latest", folder() / "link");
  fs::create_symlink("monday", folder() / "days/latest");

  ASSERT_TRUE(Succeeds(WriteStateFile(folder() / "link", Regression().Serialize())));
  EXPECT_TRUE(is_symlink(folder() / "link"));
  EXPECT_TRUE(is_symlink(folder() / "days/latest"));
  EXPECT_EQ(ReadStateFile(folder() / "days/monday").value(), Regression().Serialize());
}

TEST_F(StateFile, KeepsALinkThatLeadsNowhere) {
  fs::create_symlink("loop", folder() / "loop");
  fs::create_symlink("absent/file", folder() / "astray");
  for (const char* name : {"loop", "astray"}) {
    EXPECT_FALSE(WriteStateFile(folder() / name, Regression().Serialize()).ok());
    EXPECT_TRUE(is_symlink(folder() / name));
  }
}

TEST_F(StateFile, KeepsAnotherUsersOwnershipOrSaysWhyNot) {
  const std::string file = FileWith("old");
  if (chown(file.c_str(), 1234, 5678) != 0) GTEST_SKIP() << "only root can give a file away";
  ASSERT_EQ(chmod(file.c_str(), 0646), 0);
  ASSERT_TRUE(Succeeds(WriteStateFile(file, Regression().Serialize())));
  struct stat saved = {};
  ASSERT_EQ(stat(file.c_str(), &saved), 0);
  EXPECT_EQ(saved.st_uid, 1234U);
  EXPECT_EQ(saved.st_gid, 5678U);
  EXPECT_EQ(saved.st_mode & 0777, 0646U);

  permissions(folder(), fs::perms::all);
  ASSERT_EQ(seteuid(4321), 0);
  const absl::Status status = WriteStateFile(file, Binary().Serialize());
  ASSERT_EQ(seteuid(0), 0);
  EXPECT_TRUE(FailsWith(status, absl::StatusCode::kPermissionDenied,
                        "keep its owner (user 1234, group 5678)"));
  EXPECT_EQ(ReadStateFile(file).value(), Regression().Serialize());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder()), {}), 1);
}

// A limit on file size gives the moment, part of the way through the bytes.
template <int kSignal>
void SignalWhileWriting(const fs::path& file) {
  const rlimit small = {20, 20};
  std::signal(SIGXFSZ, [](int) { raise(kSignal); });
  setrlimit(RLIMIT_FSIZE, &small);
  WriteStateFile(file, Binary().Serialize()).IgnoreError();
}

TEST_F(StateFile, ASignalLeavesTheOldFileAndNothingElse) {
  const std::string file = FileWith(Regression().Serialize());
  EXPECT_EXIT(SignalWhileWriting<SIGTERM>(file), testing::KilledBySignal(SIGTERM), "");
  EXPECT_EXIT(SignalWhileWriting<SIGKILL>(file), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(ReadStateFile(file).value(), Regression().Serialize());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder()), {}), 1);
}

TEST_F(StateFile, LeavesNoSignalBlocked) {
  ASSERT_TRUE(Succeeds(WriteStateFile(folder() / "new", Regression().Serialize())));
  sigset_t blocked;
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  EXPECT_EQ(sigismember(&blocked, SIGTERM), 0);
}

TEST_F(StateFile, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const std::string file = FileWith(Regression().Serialize());
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {20, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const absl::Status status = WriteStateFile(file, Binary().Serialize());
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_TRUE(FailsWith(status, absl::StatusCode::kOutOfRange, file));
  EXPECT_EQ(ReadStateFile(file).value(), Regression().Serialize());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder()), {}), 1);
}

TEST_F(StateFile, NamesTheFileAndTheCause) {
  EXPECT_TRUE(FailsWith(ReadStateFile(folder() / "absent"), absl::StatusCode::kNotFound,
                        "absent: No such file"));
  EXPECT_TRUE(FailsWith(ReadStateFile(FileWith("y,p\n")), absl::StatusCode::kInvalidArgument,
                        "file: not a Tallymark state"));
}

}  // namespace
}  // namespace tallymark::test
