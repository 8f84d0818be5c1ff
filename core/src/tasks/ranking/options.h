#ifndef TALLYMARK_TASKS_RANKING_OPTIONS_H_
#define TALLYMARK_TASKS_RANKING_OPTIONS_H_

#include "tallymark/option_info.h"

namespace tallymark::ranking {

inline constexpr OptionInfo kCutoffs = {
    .name = "k",
    .type = OptionType::kWhole,
    .help =
        "How many items at the top of each list are judged. Several numbers, such as 5,10, give "
        "each metric at each of them. A metric may also name its own, as ndcg@20 does.",
    .default_value = 10.0,
    .min = 1,
    .metrics = "ndcg precision recall hit_rate map_at_k mrr_at_k",
    .several = true};

inline constexpr OptionInfo kGain = {
    .name = "gain",
    .type = OptionType::kText,
    .help = "What a relevant item is worth: its truth, or 2^truth - 1 if the gain is exponential.",
    .default_value = "linear",
    .choices = "linear exponential",
    .metrics = "ndcg"};

}  // namespace tallymark::ranking

#endif  // TALLYMARK_TASKS_RANKING_OPTIONS_H_
