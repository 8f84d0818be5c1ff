#ifndef TALLYMARK_TASKS_MULTICLASS_CODED_LABELS_H_
#define TALLYMARK_TASKS_MULTICLASS_CODED_LABELS_H_

// The fast way in for predicted labels that come as integers or as a dictionary's codes. It looks
// at each class's name once a batch, and not once a row.

#include <cstddef>
#include <optional>
#include <string_view>

#include "tallymark/column.h"
#include "tallymark/internal/state.h"

namespace tallymark::internal {

// Does what RowRules::feed does. It adds and gives nothing if the columns are of another kind, or
// if a statistic needs to see each row.
std::optional<Intake> FeedCodedLabels(const Settings& settings, const Columns& columns,
                                      Column weights, size_t rows, Statistics& statistics);

// Why a row with a predicted label is rejected, if it is. rows.cc has the rules.
std::optional<Rejection> CheckLabels(const Settings& settings, std::string_view truth,
                                     std::string_view prediction, double weight);

}  // namespace tallymark::internal

#endif  // TALLYMARK_TASKS_MULTICLASS_CODED_LABELS_H_
