#ifndef TALLYMARK_RENDER_SLICES_H_
#define TALLYMARK_RENDER_SLICES_H_

// Two states side by side, and the gaps between one state's slices, in the formats of render.h.

#include <cstddef>
#include <optional>
#include <string>

#include "tallymark/explanation.h"
#include "tallymark/gaps.h"
#include "tallymark/render.h"

namespace tallymark {

inline constexpr size_t kListedSlices = 10;

// A table lists at most `top` slices of each kind. JSON and CSV have them all.
std::string Render(Explanation why, const RenderOptions& options = {}, size_t top = kListedSlices);
std::string Render(Gaps gaps, const RenderOptions& options = {});

struct ComparisonOptions {
  enum class View {
    kRanked,  // the explanation
    kFull,    // every metric of every slice
  };

  ExplanationOptions explanation = {};
  // By default a table is ranked, CSV is full, and JSON has both. A page is always ranked.
  std::optional<View> view = std::nullopt;
  size_t top = kListedSlices;

  // The declarations of these options and of the explanation's, and the options from their values.
  static OptionList Declared();
  static absl::StatusOr<ComparisonOptions> From(const NamedOptions& options);
};

// What changed from a to b. States whose slices cannot be ranked are shown in full, unless the
// options name a metric to rank by or the ranked view. Then it fails as ExplainChange does.
absl::StatusOr<std::string> RenderComparison(const Tally& a, const Tally& b,
                                             const ComparisonOptions& options = {},
                                             const RenderOptions& format = {});

// The same as one HTML page. Of `page`, these take only the title and the spelling.
absl::StatusOr<std::string> RenderPage(const Tally& a, const Tally& b,
                                       const ComparisonOptions& options = {},
                                       const PageOptions& page = {});
std::string RenderPage(Explanation why, const PageOptions& page = {}, size_t top = kListedSlices);

}  // namespace tallymark

#endif  // TALLYMARK_RENDER_SLICES_H_
