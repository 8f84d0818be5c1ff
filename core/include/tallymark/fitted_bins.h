#ifndef TALLYMARK_FITTED_BINS_H_
#define TALLYMARK_FITTED_BINS_H_

// Bins that are fitted to a reference, such as a validation set. They keep ROC AUC and average
// precision tight on tied or clustered scores, in bounded memory.
//
// The option `bins_from` takes the reference's scores. This header is for a reference that is a
// state:
//
//   absl::StatusOr<std::vector<double>> edges = tallymark::FitBins(validation);
//   absl::StatusOr<Binary> live = Binary::Create({.bins_from = *edges});

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "tallymark/accumulator.h"

namespace tallymark {

// The value of `bins_from` that fits bins to the rows of a binary state, by their weights. `bins`
// is that of the state that is to be made.
//
// The reference must have roc_auc or average_precision, and still know each of its scores, as it
// does with exact bins. If its own bins are fitted, those are given. Otherwise, or if it has no
// rows, this fails with kFailedPrecondition.
absl::StatusOr<std::vector<double>> FitBins(AccumulatorView reference,
                                            uint32_t bins = kDefaultBins);

// Sets `bins_from` among the options of a state that is to be made, as FitBins would for their
// `bins`. It also fails if their `score_kind` is not that of the reference.
absl::Status SetBinsFrom(AccumulatorView reference, NamedOptions& options);

}  // namespace tallymark

#endif  // TALLYMARK_FITTED_BINS_H_
