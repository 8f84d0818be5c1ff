#ifndef TALLYMARK_ENGINE_WIDE_ROWS_H_
#define TALLYMARK_ENGINE_WIDE_ROWS_H_

// The rules for rows of numbers of which a column has parts or holds lists. They follow from the
// declarations of the columns.

#include <cstddef>

#include "engine/number_rows.h"

namespace tallymark::internal {

extern const RowRules kWideRowRules;

// Whether any of the numbers of a row's truth is the one to ignore.
bool HasIgnoredTruth(const Settings& settings, const AnyColumn& truths, size_t row);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_WIDE_ROWS_H_
