#include "render/outline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "tallymark/result.h"
#include "tallymark/text.h"

namespace tallymark::render {
namespace {

// An effect that is not tested is listed only if it is this large beside the others.
constexpr double kNotableShare = 0.05;

std::string VerdictOfTotal(const Explanation& why) {
  if (why.a == why.b) return "did not change";
  switch (why.verdict) {
    case Verdict::kWorse:
      return "got worse";
    case Verdict::kBetter:
      return "got better";
    case Verdict::kWithinChance:
      return "did not change beyond chance over all rows";
    default:
      return why.b > why.a ? "rose" : "fell";
  }
}

std::vector<Outline::Cause> CausesOf(const Explanation& why) {
  std::vector<Outline::Cause> causes = {{"change within slices", why.within}};
  if (why.changed > 0 && why.changed < why.slices.size()) {
    double changed = 0;
    for (const SliceChange& slice : why.Changed()) changed += slice.within.value_or(0);
    causes.push_back({text::Cat("the ", why.changed, " beyond chance"), changed, true});
    causes.push_back({"the others", why.within - changed, true});
  }
  causes.push_back({"shift in the mix of slices", why.mix});
  if (why.turnover != 0) causes.push_back({"slices in only one state", why.turnover});
  if (why.remainder != 0) causes.push_back({"remainder", why.remainder});
  return causes;
}

}  // namespace

Outline::Outline(const Explanation& why, size_t top, const OptionSpelling& spelling)
    : verdict(VerdictOfTotal(why)), causes(CausesOf(why)) {
  const auto list = [&](Listing listing, auto belongs) {
    for (const SliceChange& slice : why.slices) {
      if (belongs(slice)) listing.slices.push_back(&slice);
    }
    if (listing.slices.empty()) return;
    std::ranges::stable_sort(listing.slices, {}, [&](const SliceChange* slice) {
      return -std::abs(listing.EffectOf(*slice).value_or(0));
    });
    if (listing.slices.size() > top) {
      listing.rest = Respell(
          text::Cat("and ", listing.slices.size() - top, " more; `top` lists more"), spelling);
      listing.slices.resize(top);
    }
    listings.push_back(std::move(listing));
  };

  const std::string finding = text::Cat(why.changed == 0 ? "None" : text::Cat(why.changed), " of ",
                                        text::Counted(why.tested, "tested slice"),
                                        " changed beyond chance, at a false discovery rate of ",
                                        text::Rounded(100 * why.false_discovery_rate), "%");
  if (why.tested > 0 && why.changed == 0) listings.push_back({finding, false});
  list({finding, false}, [](const SliceChange& slice) {
    return slice.q_value && slice.verdict != Verdict::kWithinChance;
  });

  // An effect is also worth no mention if chance moves the total by more.
  const double notable =
      std::max(why.standard_error.value_or(0),
               kNotableShare * (std::abs(why.within) + std::abs(why.mix) + std::abs(why.turnover)));
  list({"The largest changes that were not tested, and so may be chance", false},
       [&](const SliceChange& slice) {
         return slice.verdict == Verdict::kUntested &&
                std::abs(slice.within.value_or(0)) > (why.tested == 0 ? 0 : notable);
       });

  const auto in_both = [](const SliceChange& slice) {
    return slice.rows_a > 0 && slice.rows_b > 0;
  };
  const auto shift = [&](const SliceChange& slice) {
    return in_both(slice) ? std::abs(slice.mix.value_or(0)) : 0;
  };
  double largest = 0;
  for (const SliceChange& slice : why.slices) largest = std::max(largest, shift(slice));
  if (std::max(largest, std::abs(why.mix)) > notable) {
    list({"The largest shifts in the mix", true},
         [&](const SliceChange& slice) { return shift(slice) > kNotableShare * largest; });
  }
  list({"Slices in only one state", true},
       [&](const SliceChange& slice) { return !in_both(slice); });
}

std::string ShareText(std::optional<double> share) {
  if (!share) return "";
  const double percent = std::round(100 * *share);
  // Effects that nearly cancel are any multiple of what is left.
  if (std::abs(percent) > 999) return percent > 0 ? ">999%" : "<-999%";
  return absl::StrFormat("%d%%", static_cast<int>(percent));
}

std::string ChanceText(double p) { return p < 1e-99 ? "<1e-99" : absl::StrFormat("%.2g", p); }

}  // namespace tallymark::render
