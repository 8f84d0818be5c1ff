#ifndef TALLYMARK_METRICS_SAMPLING_H_
#define TALLYMARK_METRICS_SAMPLING_H_

// The distributions behind intervals and tests. They come from Boost.Math, so
// their last bits may differ between platforms.

namespace tallymark::internal {

// How many standard errors each end of a two-sided interval is from its middle.
double NormalReach(double confidence);
double StudentReach(double confidence, double degrees_of_freedom);

// The two-sided p-value of a figure that is this many standard errors from 0.
double StudentTest(double errors, double degrees_of_freedom);

// The chance that `trials` fair coins split at least as unevenly as `fewer`
// against the rest. Neither need be whole.
double SignTest(double fewer, double trials);

}  // namespace tallymark::internal

#endif  // TALLYMARK_METRICS_SAMPLING_H_
