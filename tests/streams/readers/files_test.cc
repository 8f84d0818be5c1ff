#include "tallymark/files.h"

#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/scratch.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;

class Files : public ScratchTest {
 protected:
  FileReader Reader(NamedOptions options) {
    options.insert({{"task", "binary"}, {"truth", "y"}, {"score", "p"}});
    return FileReader::Create(
               options, {[this](const std::string& warning) { warnings_.push_back(warning); }})
        .value();
  }

  std::vector<std::string> warnings_;
};

TEST_F(Files, GoIntoATallyWithWarnings) {
  const FileReader reader = Reader({{"positive", "spam"}});
  Tally tally = *Tally::Create(reader.like(), {.by = {"k"}});
  const std::vector paths = {FileWith("k,y,p\na,spam,0.9\na,ham,0.1\nb,,0.5\n")};
  ASSERT_TRUE(Succeeds(reader.ReadInto(tally, paths)));
  EXPECT_EQ(*tally.Total().Compute().Get("roc_auc"), 1);
  EXPECT_EQ(tally.Slices().slices[1].second.rejected()[Rejection::kMissing], 1);
  EXPECT_THAT(warnings_, testing::ElementsAre(testing::HasSubstr("skipped 1 row as missing")));
}

TEST_F(Files, NameTheLineAndTheOption) {
  const FileReader reader = Reader({});
  Tally tally(reader.like());
  const std::vector paths = {FileWith("y,p\n1,0.5\n0,\"7\"\n")};
  EXPECT_TRUE(FailsWith(reader.ReadInto(tally, paths), StatusCode::kInvalidArgument,
                        ":3: column \"p\": \"7\" is not a probability from 0 to 1; `clip`"));
  Tally other = *Tally::Create(Regression(), {});
  EXPECT_TRUE(
      FailsWith(reader.ReadInto(other, paths), StatusCode::kInvalidArgument, "differ in task"));
}

TEST_F(Files, ChooseThePairedTaskByTheirColumns) {
  EXPECT_EQ(Reader({{"versus", "q"}}).like().task().name, "paired_binary");
  EXPECT_TRUE(FailsWith(
      FileReader::Create({{"task", "multiclass"}, {"truth", "y"}, {"pred", "p"}, {"versus", "q"}}),
      StatusCode::kInvalidArgument, "`versus` is for `task` binary or regression"));
}

TEST_F(Files, PairScoreColumnsWithTheClassesListed) {
  const FileReader reader =
      Reader({{"task", "multiclass"}, {"score", "first,second"}, {"classes", "dog,cat"}});
  Tally tally(reader.like());
  ASSERT_TRUE(
      Succeeds(reader.ReadInto(tally, std::vector{FileWith("y,second,first\ndog,0.25,0.75\n")})));
  EXPECT_EQ(*tally.Total().Compute().Get("brier"), 0.0625);
}

TEST_F(Files, AreFollowedIntoAMonitorFromWhereItStopped) {
  const FileReader reader = Reader({});
  const auto rows_after = [&](const std::string& contents) {
    Monitor monitor =
        *Monitor::Create(reader.like(), {.last = 9, .checkpoint = folder() / "state"});
    EXPECT_TRUE(Succeeds(reader.Follow(monitor, FileWith(contents))));
    return monitor.Total().rows();
  };
  EXPECT_EQ(rows_after("y,p\n1,0.5\n"), 1);
  EXPECT_EQ(rows_after("y,p\n1,0.5\n0,0.5\n"), 2);
}

}  // namespace
}  // namespace tallymark::test
