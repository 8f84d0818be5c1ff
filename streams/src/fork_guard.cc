#include "fork_guard.h"

#include <pthread.h>

#include <mutex>
#include <set>

namespace tallymark::internal {
namespace {

struct Guards {
  std::mutex mutex;
  std::set<const ForkGuard::Handlers*> all;
};

Guards& LiveGuards() {
  static Guards& guards = *new Guards;
  return guards;
}

void BeforeFork() {
  LiveGuards().mutex.lock();
  for (const auto* handlers : LiveGuards().all) handlers->before();
}

template <auto Handler>
void AfterFork() {
  for (const auto* handlers : LiveGuards().all) (handlers->*Handler)();
  LiveGuards().mutex.unlock();
}

}  // namespace

ForkGuard::ForkGuard(Handlers handlers) : handlers_(std::move(handlers)) {
  [[maybe_unused]] static const int kRegistered =
      pthread_atfork(BeforeFork, AfterFork<&Handlers::in_parent>, AfterFork<&Handlers::in_child>);
  const std::lock_guard lock(LiveGuards().mutex);
  LiveGuards().all.insert(&handlers_);
}

ForkGuard::~ForkGuard() {
  const std::lock_guard lock(LiveGuards().mutex);
  LiveGuards().all.erase(&handlers_);
}

}  // namespace tallymark::internal
