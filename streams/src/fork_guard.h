#ifndef TALLYMARK_SRC_FORK_GUARD_H_
#define TALLYMARK_SRC_FORK_GUARD_H_

#include <functional>

namespace tallymark::internal {

// Has functions called around each fork while it lives, as pthread_atfork does for good. They must
// not make or destroy a guard.
class ForkGuard {
 public:
  struct Handlers {
    std::function<void()> before = [] {};
    std::function<void()> in_parent = [] {};
    std::function<void()> in_child = [] {};
  };

  explicit ForkGuard(Handlers handlers);
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();

 private:
  const Handlers handlers_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_FORK_GUARD_H_
