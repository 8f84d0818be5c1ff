#ifndef TALLYMARK_INTERNAL_SHARED_VALUE_H_
#define TALLYMARK_INTERNAL_SHARED_VALUE_H_

#include <atomic>
#include <cstddef>
#include <utility>

namespace tallymark::internal {

// A value, or none, that copies share until one of them writes. Copies may be used from different
// threads, as if each had its own value. std::shared_ptr cannot do this, because its use_count
// does not order a write after the reads of an owner that has just let go.
template <class T>
class SharedValue {
 public:
  SharedValue() = default;
  explicit SharedValue(T value) : node_(new Node{std::move(value)}) {}
  SharedValue(const SharedValue& other) : node_(other.node_) {
    if (node_ != nullptr) node_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  SharedValue(SharedValue&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  SharedValue& operator=(SharedValue other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~SharedValue() {
    if (node_ != nullptr && node_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1)
      Delete(node_);
  }

  // Null if there is no value. Two that share a value give the same address.
  const T* get() const { return node_ != nullptr ? &node_->value : nullptr; }

  // The other members require a value.
  const T& operator*() const { return node_->value; }
  const T* operator->() const { return &node_->value; }

  bool IsShared() const { return node_->owners.load(std::memory_order_acquire) > 1; }

  // The reference is good until this is copied.
  T& Mutable() {
    if (IsShared()) [[unlikely]]
      Detach();
    return node_->value;
  }

 private:
  struct Node {
    T value;
    std::atomic<size_t> owners = 1;
  };

  // Both are rare, and would bloat their callers.
  [[gnu::noinline]] static void Delete(Node* node) { delete node; }
  [[gnu::noinline]] void Detach() { *this = SharedValue(node_->value); }

  Node* node_ = nullptr;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_SHARED_VALUE_H_
