#ifndef TALLYMARK_KERNELS_RANKS_H_
#define TALLYMARK_KERNELS_RANKS_H_

// Finds where a few values stand in a list, without sorting it.

#include <cstdint>
#include <span>

namespace tallymark::internal {

// For each probe, how many of the values are above it, and how many are equal to it. None may be
// NaN. The probes and both counts need room for Padded(probes.size()) numbers.
void CountAboveAndEqual(std::span<const double> values, std::span<const double> probes,
                        uint64_t* above, uint64_t* equal);

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_RANKS_H_
