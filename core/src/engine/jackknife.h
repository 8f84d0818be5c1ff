#ifndef TALLYMARK_ENGINE_JACKKNIFE_H_
#define TALLYMARK_ENGINE_JACKKNIFE_H_

#include <span>

#include "engine/config.h"
#include "tallymark/internal/any_statistic.h"
#include "tallymark/report.h"

namespace tallymark::internal {

// Gives each metric of the report an interval, from how it varies as each group is left out. The
// report's p-values, which assume independent rows, give way to those of the same standard errors.
// `of_outputs` has the formulas of each output's figures, in their order.
void Jackknife(const Config& config, const Statistics& statistics,
               std::span<const MetricFormulas* const> of_outputs, Report& report);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_JACKKNIFE_H_
