#ifndef TALLYMARK_SLICE_OPTIONS_H_
#define TALLYMARK_SLICE_OPTIONS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "tallymark/encoding.h"

namespace tallymark {

inline constexpr size_t kMaxSlices = 10'000'000;

struct SliceOptions {
  // What each value of a slice's key stands for, such as {"model", "region"}.
  std::vector<std::string> keys;
  // Rows of further slices go to the overflow slice. From 1 to kMaxSlices.
  size_t max_slices = 10000;
};

namespace internal {

absl::Status Validate(const SliceOptions& options);
absl::Status Match(const SliceOptions& a, const SliceOptions& b);
void Encode(const SliceOptions& options, Encoder& out);
SliceOptions DecodeSliceOptions(Decoder& in);

}  // namespace internal
}  // namespace tallymark

#endif  // TALLYMARK_SLICE_OPTIONS_H_
