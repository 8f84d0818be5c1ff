#ifndef TALLYMARK_INTERNAL_SHARED_H_
#define TALLYMARK_INTERNAL_SHARED_H_

// What lets the copies of a value share memory, and still be used on different threads.

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>

namespace tallymark::internal {

// A counted pointer to a T that has the member `std::atomic<size_t> owners = 1`. Unlike
// std::shared_ptr, it can tell its last owner that it is safe to write.
template <class T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T* fresh) : object_(fresh) {}
  Shared(const Shared& other) : object_(other.object_) {
    if (object_ != nullptr) object_->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Shared(Shared&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Shared() {
    if (object_ != nullptr && object_->owners.fetch_sub(1, std::memory_order_acq_rel) == 1)
      Delete(object_);
  }

  // If so, all that other owners did with the object happened before this call.
  bool IsOnlyOwner() const { return object_->owners.load(std::memory_order_acquire) == 1; }

  explicit operator bool() const { return object_ != nullptr; }
  T* operator->() const { return object_; }

 private:
  // It is rare, and would bloat its callers.
  [[gnu::noinline]] static void Delete(T* object) { delete object; }

  T* object_ = nullptr;
};

// A value, or none, that copies share until one of them writes. Copies may be used from different
// threads, as if each had its own value.
template <class T>
class SharedValue {
 public:
  SharedValue() = default;
  explicit SharedValue(T value) : node_(new Node{std::move(value)}) {}

  // Null if there is no value. Two that share a value give the same address.
  const T* get() const { return node_ ? &node_->value : nullptr; }

  // The other members require a value.
  const T& operator*() const { return node_->value; }
  const T* operator->() const { return &node_->value; }

  bool IsShared() const { return !node_.IsOnlyOwner(); }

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

  [[gnu::noinline]] void Detach() { *this = SharedValue(node_->value); }

  Shared<Node> node_;
};

// A value that const members make when they first need it. If several do so at once, all get the
// first that is ready. A copy starts without one.
template <class T>
class Lazy {
 public:
  Lazy() = default;
  Lazy(const Lazy& /*other*/) {}
  Lazy(Lazy&& other) noexcept : value_(other.Take().release()) {}
  Lazy& operator=(Lazy other) noexcept {
    Take();
    value_.store(other.Take().release(), std::memory_order_relaxed);
    return *this;
  }
  ~Lazy() { Take(); }

  template <class Make>
  const T& Get(Make make) const {
    T* ready = value_.load(std::memory_order_acquire);
    if (ready != nullptr) return *ready;
    auto made = std::make_unique<T>(make());
    const bool first = value_.compare_exchange_strong(ready, made.get(), std::memory_order_acq_rel);
    return first ? *made.release() : *ready;
  }

  // Null if none was made.
  std::unique_ptr<T> Take() {
    std::unique_ptr<T> value(value_.load(std::memory_order_relaxed));
    value_.store(nullptr, std::memory_order_relaxed);
    return value;
  }

 private:
  mutable std::atomic<T*> value_ = nullptr;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_SHARED_H_
