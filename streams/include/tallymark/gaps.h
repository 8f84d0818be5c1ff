#ifndef TALLYMARK_GAPS_H_
#define TALLYMARK_GAPS_H_

// How far apart a state's slices are in each metric, as a fairness review asks. The definitions are
// those of fairlearn's MetricFrame.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/tally.h"

namespace tallymark {

struct GapOptions {
  // The default is every metric but the counts and the bounds. Where the state has tp, fp, fn and
  // tn, there is also selection_rate, the share of the weight that is predicted positive.
  std::vector<std::string> metrics = {};
  // The keys to keep. The default is all of them.
  std::optional<std::vector<std::string>> by = std::nullopt;
  // A slice with fewer rows is left out, and a note counts those.
  uint64_t min_rows = 1;

  // The declarations of these options, and the options from their values by name.
  static OptionList Declared();
  static absl::StatusOr<GapOptions> From(const NamedOptions& options);
};

struct Gap {
  struct End : MetricValue {
    SliceKey key;
    uint64_t rows = 0;
  };

  MetricInfo info;
  std::optional<double> overall = std::nullopt;  // over all rows, whichever slices are left out
  size_t slices = 0;                             // those in which the metric is defined
  // The rest needs two such slices. A tie goes to the slice with more rows.
  std::optional<End> lowest = std::nullopt, highest = std::nullopt;
  // The highest less the lowest, and the lowest over the highest.
  std::optional<double> gap = std::nullopt, ratio = std::nullopt;
  // The widest gap, and the least ratio either way up, between a slice and `overall`.
  std::optional<double> gap_to_overall = std::nullopt, ratio_to_overall = std::nullopt;
  // Why a figure is undefined, or which slices are left out.
  std::string note = {};
};

struct Gaps {
  std::vector<std::string> keys;
  size_t slices = 0;  // those with enough rows
  std::vector<Gap> metrics = {};
  std::vector<std::string> notes = {};
};

// Windows are pooled. It fails with kFailedPrecondition if the state has no slices, and with
// kInvalidArgument for a metric or a key that it lacks.
absl::StatusOr<Gaps> FindGaps(const Tally& tally, const GapOptions& options = {});
// The same for reports in hand, which cannot take `by`.
absl::StatusOr<Gaps> FindGaps(const Breakdown<Report>& reports, const GapOptions& options = {});

}  // namespace tallymark

#endif  // TALLYMARK_GAPS_H_
