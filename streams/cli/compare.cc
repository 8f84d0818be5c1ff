#include <map>

#include "cli/commands.h"
#include "cli/files.h"
#include "cli/format.h"

namespace tallymark::cli {
namespace {

using Accumulators = Breakdown<AnyAccumulator>;

absl::StatusOr<Accumulators> Load(const std::string& path) {
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(path));
  return tally.Total().BreakDown([](const AnyAccumulator& each) { return each; });
}

// A slice that one state lacks has no rows there, unless they are in its overflow.
void AddSlices(const Accumulators& a, const Accumulators& b, Breakdown<Comparison>& compared) {
  const AnyAccumulator none_a = a.total.Empty();
  const AnyAccumulator none_b = b.total.Empty();
  std::map<SliceKey, std::pair<AccumulatorView, AccumulatorView>> pairs;
  for (const auto& [key, slice] : a.slices) pairs.try_emplace(key, slice.view(), none_b.view());
  for (const auto& [key, slice] : b.slices)
    pairs.try_emplace(key, none_a.view(), none_b.view()).first->second.second = slice.view();
  compared.keys = a.keys;
  for (const auto& [key, pair] : pairs) {
    const auto may_hide = [](const Accumulators& all, AccumulatorView slice) {
      return all.overflow && slice.state().rows() == 0;
    };
    if (may_hide(a, pair.first) || may_hide(b, pair.second)) continue;
    Comparison& slice = compared.slices.emplace_back(key, *Compare(pair.first, pair.second)).second;
    slice.notes.clear();  // they are those of the total
  }
  if (a.overflow || b.overflow)
    compared.total.notes.emplace_back("rows past the cap on slices are compared only in the total");
}

}  // namespace

absl::Status Run(const CompareFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(a, Load(flags.a));
  TALLYMARK_ASSIGN_OR_RETURN(b, Load(flags.b));
  TALLYMARK_ASSIGN_OR_RETURN(total, Compare(a.total.view(), b.total.view()));
  Breakdown<Comparison> compared = {std::move(total)};
  if (a.keys == b.keys) {
    AddSlices(a, b, compared);
  } else {
    compared.total.notes.emplace_back("the states differ in --by, so only totals are compared");
  }
  return Print(Format(compared, flags.format));
}

}  // namespace tallymark::cli
