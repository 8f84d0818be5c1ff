#ifndef TALLYMARK_ENGINE_CLASS_SCREENING_H_
#define TALLYMARK_ENGINE_CLASS_SCREENING_H_

// What screening.h does, for multiclass rows.

#include <optional>
#include <span>

#include "tallymark/internal/feature_set.h"
#include "tallymark/rejection.h"
#include "tallymark/rows.h"

namespace tallymark::internal {

std::optional<Rejection> CheckClassRow(const Settings& settings, const ClassRow& row);

// Adds the good rows to `set`, and counts the others.
Rejections Feed(const Settings& settings, std::span<const ClassRow> rows, FeatureSet& set);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_CLASS_SCREENING_H_
