#include "tallymark/slice_options.h"

#include <set>

#include "tallymark/internal/status.h"

namespace tallymark::internal {

absl::Status Validate(const SliceOptions& options) {
  if (options.keys.empty()) return absl::InvalidArgumentError("slices need at least one key");
  std::set<std::string_view> seen;
  for (const std::string& key : options.keys) {
    if (!seen.insert(key).second)
      return absl::InvalidArgumentError(Cat("the key ", Quoted(key), " is named twice"));
  }
  if (options.max_slices == 0 || options.max_slices > kMaxSlices)
    return absl::InvalidArgumentError(
        Cat("the cap on slices must be at least 1 and at most ", kMaxSlices));
  return absl::OkStatus();
}

absl::Status Match(const SliceOptions& a, const SliceOptions& b) {
  if (a.keys != b.keys)
    return StatesDiffer("slice keys", Quoted(Join(a.keys)), Quoted(Join(b.keys)));
  if (a.max_slices != b.max_slices)
    return StatesDiffer("their cap on slices", a.max_slices, b.max_slices);
  return absl::OkStatus();
}

void Encode(const SliceOptions& options, Encoder& out) {
  out.Unsigned(options.keys.size());
  for (const std::string& key : options.keys) out.Bytes(key);
  out.Unsigned(options.max_slices);
}

SliceOptions DecodeSliceOptions(Decoder& in) {
  SliceOptions options;
  for (size_t count = in.Length(); count > 0; --count) options.keys.emplace_back(in.Bytes());
  options.max_slices = in.Unsigned();
  if (const absl::Status status = Validate(options); !status.ok()) in.Fail(Message(status));
  return options;
}

}  // namespace tallymark::internal
