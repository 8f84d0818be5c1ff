#ifndef TALLYMARK_PYTHON_SHARED_MONITOR_H_
#define TALLYMARK_PYTHON_SHARED_MONITOR_H_

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <variant>

#include "python/module.h"
#include "tallymark/monitor.h"
#include "tallymark/store.h"

namespace tallymark::python {

// It becomes tallymark.StoreError.
struct StoreError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The same as Require, but a store that cannot be used gives a StoreError.
template <class Outcome>
auto RequireStore(Outcome outcome, Keyword keyword = KeywordFor) {
  absl::Status status;
  if constexpr (std::is_same_v<Outcome, absl::Status>) {
    status = outcome;
  } else {
    status = outcome.status();
  }
  if (absl::IsUnavailable(status))
    throw StoreError(text::AsUtf8(Respell(text::Message(status), keyword)));
  return Require(std::move(outcome), keyword);
}

// What a monitor's hooks were given, until Python takes it. It has no lock, which a fork could
// leave locked.
class Inbox {
 public:
  using Notice = std::variant<Alert, WindowReport, std::string>;

  ~Inbox() { Take(); }

  void Put(Notice notice) {
    auto* node = new Node{std::move(notice), getpid(), newest_.load()};
    while (!newest_.compare_exchange_weak(node->earlier, node)) {
    }
  }
  bool empty() const { return newest_.load() == nullptr; }
  // In order, and without those that came before a fork, which are the parent's.
  std::vector<Notice> Take() {
    std::vector<Notice> notices;
    for (Node* next = newest_.exchange(nullptr); next != nullptr;) {
      const std::unique_ptr<Node> node(std::exchange(next, next->earlier));
      if (node->process == getpid()) notices.push_back(std::move(node->notice));
    }
    std::ranges::reverse(notices);
    return notices;
  }

 private:
  struct Node {
    Notice notice;
    pid_t process;
    Node* earlier;
  };

  std::atomic<Node*> newest_ = nullptr;
};

// A monitor that Python threads share. Its hooks only fill the inbox, so the library never waits
// for the GIL: neither a fork, nor a call that holds the GIL, nor the end of the interpreter can
// deadlock with it. The GIL guards these fields.
struct SharedMonitor {
  // Runs the work without the GIL. A fork need not wait for it, since the monitor guards itself.
  template <class Work>
  auto Use(Work work) {
    std::shared_ptr<Monitor> held = monitor;
    if (!held && !store) throw std::invalid_argument("the monitor is closed");
    const ReleasedGil unlocked;
    // If it was closed meanwhile, it is destroyed here, still without the GIL.
    const std::shared_ptr<Monitor> used =
        held ? std::move(held)
             : std::make_shared<Monitor>(RequireStore(ReadMonitor(store->url, store->name)));
    return work(*used);
  }

  std::shared_ptr<Monitor> monitor;  // null once it has given up its store or its checkpoint
  std::shared_ptr<Inbox> inbox = std::make_shared<Inbox>();
  std::optional<StoreOptions> store = std::nullopt;
  std::optional<ScoreOrder> order = std::nullopt;  // of one row's class scores
  bool takes_rows = true;
  // Whether a row has come without a time, so that the windows follow the system's clock.
  bool is_live = false;
  std::shared_ptr<QueryMemory> queries = nullptr;  // those that were added by id, if any were
};

// monitor_rows.cc: the methods that add rows.
void DefineMonitorAdding(nb::class_<SharedMonitor>& monitor);
// monitor_reading.cc: the methods that read, and history.
void DefineMonitorReading(nb::module_& module, nb::class_<SharedMonitor>& monitor);

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_SHARED_MONITOR_H_
