#include <tallymark/explanation.h>
#include <tallymark/gaps.h>

#include <iostream>

int main() {
  tallymark::Tally before =
      *tallymark::Tally::Create({{"task", "regression"}, {"by", "region"}, {"intervals", true}});
  tallymark::Tally after = before.Empty();
  for (int row = 0; row < 100; ++row) {
    const double error = row % 5;
    before.Add({0, error}, {.key = "eu"});
    before.Add({0, error}, {.key = "us"});
    after.Add({0, error}, {.key = "eu"});
    after.Add({0, 2 * error}, {.key = "us"});
  }

  const absl::StatusOr<tallymark::Explanation> why = tallymark::ExplainChange(before, after);
  for (const tallymark::SliceChange& slice : why->Changed())
    std::cout << tallymark::text::KeyText(why->keys, slice.key) << ' ' << *slice.within << '\n';
  const absl::StatusOr<tallymark::Gaps> gaps = tallymark::FindGaps(after, {.metrics = {"mae"}});

  std::cout << gaps->metrics[0].ratio.value() << '\n';
}
