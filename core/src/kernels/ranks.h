#ifndef TALLYMARK_KERNELS_RANKS_H_
#define TALLYMARK_KERNELS_RANKS_H_

// Finds where a few values stand in a list, without sorting it. No value may be NaN. Each input may
// be read, and each output written, up to kMaxLanes numbers past its end.

#include <cstddef>
#include <cstdint>
#include <span>

namespace tallymark::internal {

// For each probe, how many of the values are above it, and how many are equal to it.
void CountAboveAndEqual(std::span<const double> values, std::span<const double> probes,
                        uint64_t* above, uint64_t* equal);

// Copies the keys that reach the limit, and their partners. Returns how many.
size_t KeepAtLeast(double limit, std::span<const double> keys, const double* partners,
                   double* kept_keys, double* kept_partners);

// A number that at least `count` of the values reach, and seldom many more. It is minus infinity
// if the values are too few, or the count too large, for that to be worth finding.
double LimitOfHighest(size_t count, std::span<const double> values);

// Fills `out` with the highest of the values, from the top down. They must be positive and finite,
// and at least as many.
void CopyHighest(std::span<const double> values, std::span<double> out);

}  // namespace tallymark::internal

#endif  // TALLYMARK_KERNELS_RANKS_H_
