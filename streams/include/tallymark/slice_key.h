#ifndef TALLYMARK_SLICE_KEY_H_
#define TALLYMARK_SLICE_KEY_H_

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "tallymark/encoding.h"

namespace tallymark {

// The values that name a slice, as a view of the caller's text: "eu", or
// SliceView{"v2", "eu"}. Up to 8 values need no allocation.
class SliceView {
 public:
  SliceView(std::initializer_list<std::string_view> values) : values_(values) {}
  explicit SliceView(std::span<const std::string_view> values)
      : values_(values.begin(), values.end()) {}

  template <std::convertible_to<std::string_view> Text>
  SliceView(const Text& value) : values_{std::string_view(value)} {}

  std::span<const std::string_view> values() const { return values_; }

 private:
  absl::InlinedVector<std::string_view, 8> values_;
};

// The same values, owned: a handle to the slice. Make one for each slice that
// you know in advance, and rows added with it skip hashing and comparing the
// text. It works with any Sliced, in any pane, from any thread. Copies are cheap.
class SliceKey {
 public:
  // No values.
  SliceKey() = default;
  SliceKey(std::initializer_list<std::string_view> values) : SliceKey(SliceView(values)) {}
  explicit SliceKey(const SliceView& view);

  std::span<const std::string> values() const {
    return shared_ ? shared_->values : std::span<const std::string>();
  }

  void Encode(Encoder& out) const;
  static SliceKey Decode(Decoder& in);

  friend bool operator<(const SliceKey& a, const SliceKey& b);

  // For hash tables that are searched by key or by view.
  struct Hash {
    using is_transparent = void;
    size_t operator()(const SliceKey& key) const { return key.shared_ ? key.shared_->hash : 0; }
    size_t operator()(const SliceView& view) const;
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const SliceKey& a, const SliceKey& b) const {
      return a.shared_ == b.shared_ || SameText(a, b);
    }
    bool operator()(const SliceKey& a, const SliceView& b) const;
    bool operator()(const SliceView& a, const SliceKey& b) const { return (*this)(b, a); }
  };

 private:
  struct Shared {
    size_t hash;
    std::vector<std::string> values;
  };

  static bool SameText(const SliceKey& a, const SliceKey& b);

  std::shared_ptr<const Shared> shared_;  // null without values
};

}  // namespace tallymark

#endif  // TALLYMARK_SLICE_KEY_H_
