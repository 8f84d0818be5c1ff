#ifndef TALLYMARK_SRC_NAMED_OPTIONS_H_
#define TALLYMARK_SRC_NAMED_OPTIONS_H_

#include "absl/time/time.h"
#include "tallymark/any_accumulator.h"

namespace tallymark::internal {

// The accumulator for the option "task" and the options of that task. The caller has taken out
// its own options, `taken`, which the message for an unknown option lists too.
absl::StatusOr<AnyAccumulator> AccumulatorFrom(NamedOptions options, OptionList taken);

// The default of a monitor's `max_ahead`.
absl::Duration DefaultMaxAhead();

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_NAMED_OPTIONS_H_
