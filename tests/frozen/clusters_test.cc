#include "frozen/frozen.h"
#include "tallymark/any_accumulator.h"
#include "tallymark/ids.h"

namespace tallymark::test {
namespace {

TEST(FrozenClusters, StateStillOpensAndDamageIsRefused) {
  AnyAccumulator state =
      *AnyAccumulator::Create("binary", {{"metrics", "mcc,roc_auc"}, {"cluster", true}});
  for (int row = 0; row < 60; ++row) {
    const double cluster = row % 2 == 0 ? Cluster(row % 7) : Cluster("u" + std::to_string(row % 5));
    state.Add({row % 3 == 0, (row * 37 % 64) / 64.0, cluster});
  }
  const std::string bytes = FrozenState("binary-clustered", state.Serialize());
  EXPECT_EQ(bytes, state.Serialize());

  // Whatever still opens after one byte has changed must be canonical, and must compute.
  const std::string body(Unseal(bytes)->body);
  const size_t groups = body.find("~cluster_groups");
  size_t refused = 0;
  for (size_t at = groups; at < groups + 120; ++at) {
    std::string changed = body;
    changed[at] ^= 0x21;
    const std::string sealed = Seal({"binary", changed});
    const absl::StatusOr<AnyAccumulator> opened = AnyAccumulator::Parse(sealed);
    refused += opened.ok() ? 0 : 1;
    if (!opened.ok()) continue;
    EXPECT_EQ(opened->Serialize(), sealed);
    EXPECT_EQ(opened->Compute().rows, 60U);
  }
  EXPECT_GT(refused, 60U);
}

}  // namespace
}  // namespace tallymark::test
