#include "tallymark/slice_key.h"

#include <algorithm>

#include "absl/hash/hash.h"

namespace tallymark {

SliceKey::SliceKey(const SliceView& view) {
  if (view.values().empty()) return;
  shared_ = std::make_shared<const Shared>(
      Shared{Hash()(view), {view.values().begin(), view.values().end()}});
}

size_t SliceKey::Hash::operator()(const SliceView& view) const {
  size_t hash = 0;
  for (const std::string_view value : view.values())
    hash = absl::HashOf(hash, absl::string_view(value.data(), value.size()));
  return hash;
}

bool SliceKey::Equal::operator()(const SliceKey& a, const SliceView& b) const {
  return std::equal(a.values().begin(), a.values().end(), b.values().begin(), b.values().end());
}

bool SliceKey::SameText(const SliceKey& a, const SliceKey& b) {
  return std::equal(a.values().begin(), a.values().end(), b.values().begin(), b.values().end());
}

bool operator<(const SliceKey& a, const SliceKey& b) {
  return std::lexicographical_compare(a.values().begin(), a.values().end(), b.values().begin(),
                                      b.values().end());
}

void SliceKey::Encode(Encoder& out) const {
  out.Unsigned(values().size());
  for (const std::string& value : values()) out.Bytes(value);
}

SliceKey SliceKey::Decode(Decoder& in) {
  std::vector<std::string_view> values(in.Length());
  for (std::string_view& value : values) value = in.Bytes();
  return SliceKey(SliceView(values));
}

}  // namespace tallymark
