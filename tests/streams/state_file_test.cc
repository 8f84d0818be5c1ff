#include "tallymark/state_file.h"

#include <sys/resource.h>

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
