#ifndef TALLYMARK_RENDER_SLICES_FORMATS_H_
#define TALLYMARK_RENDER_SLICES_FORMATS_H_

// What the formats of render_slices.h share.

#include <optional>
#include <string>

#include "tallymark/render_slices.h"

namespace tallymark::render {

// The explanation, or else nothing and the reason, if the options let it be left out. The reason is
// empty if it goes without saying.
struct Ranking {
  std::optional<Explanation> why;
  std::string why_not = {};
};
absl::StatusOr<Ranking> RankIfPossible(const Tally& a, const Tally& b,
                                       const ComparisonOptions& options);

// These name the options in each note as the front end does.
void RespellNotes(Explanation& why, const OptionSpelling& spelling);
void RespellNotes(Gaps& gaps, const OptionSpelling& spelling);

std::string AsJson(const Breakdown<Comparison>& compared, const Explanation& why);
std::string AsJson(const Gaps& gaps);

}  // namespace tallymark::render

#endif  // TALLYMARK_RENDER_SLICES_FORMATS_H_
