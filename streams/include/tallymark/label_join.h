#ifndef TALLYMARK_LABEL_JOIN_H_
#define TALLYMARK_LABEL_JOIN_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "tallymark/slice_key.h"
#include "tallymark/truth.h"

namespace tallymark {

struct JoinOptions {
  // How far apart in time a prediction and its label may be. Windows behind the
  // join need at least this, and the lateness below, as their lateness.
  absl::Duration wait;
  // The most that wait at once. Past it the oldest is evicted, and never takes
  // the default label, since its own might still have come.
  size_t max_pending = 1'000'000;
  // The truth of a prediction whose wait runs out, such as 0 for "no click".
  std::optional<double> default_label = std::nullopt;
  // How far behind the clock an event may arrive. Events are kept this much longer.
  absl::Duration lateness = absl::ZeroDuration();
};

struct Prediction {
  absl::Time time;
  double value = 0;
  SliceKey key = {};
  double weight = 1;
  std::optional<double> cluster = std::nullopt;  // as a Cluster gives it
  // For a prediction of several numbers, a row without its truth. It takes the place of the value,
  // the weight and the cluster.
  std::shared_ptr<const AnyRow> row = nullptr;
};

// What became of every event. On each side,
//   received = matched + pending + expired + evicted + duplicate.
struct JoinCounts {
  struct Side {
    uint64_t received = 0;
    uint64_t matched = 0;
    uint64_t pending = 0;
    uint64_t expired = 0;  // predictions among them took the default label, if any
    uint64_t evicted = 0;
    uint64_t duplicate = 0;

    // Calls visit(name, count) for each of the five outcomes.
    template <class Visit>
    void ForEachOutcome(Visit visit) const {
      visit("matched", matched), visit("pending", pending), visit("expired", expired);
      visit("evicted", evicted), visit("duplicate", duplicate);
    }
    // The same, under its first name.
    template <class Visit>
    void ForEachFate(Visit visit) const {
      ForEachOutcome(visit);
    }
  };

  Side predictions;
  Side labels;

  // The share of distinct predictions that have met their label so far. Absent
  // until there is a prediction.
  std::optional<double> coverage() const;
};

// How many of the predictions of some time have their labels.
struct LabelCoverage {
  uint64_t predictions = 0;  // without duplicates
  uint64_t labeled = 0;      // without those that took the default label
  // Whether labels may still come. The first to come are seldom a fair sample of them all.
  bool provisional = false;

  // It is absent until there is a prediction.
  std::optional<double> share() const {
    if (predictions == 0) return std::nullopt;
    return static_cast<double>(labeled) / static_cast<double>(predictions);
  }
  LabelCoverage& operator+=(const LabelCoverage& other) {
    predictions += other.predictions;
    labeled += other.labeled;
    provisional |= other.provisional;
    return *this;
  }
};

// Pairs predictions with labels that arrive later, or first, by id.
//
// The clock is the latest time given to any member. Check times from outside:
// one far in the future leaves no event a chance to wait. An event expires when
// the clock moves on to more than the wait and the lateness past its time. The first prediction and
// the first label of an id count, and others are duplicates: the ids of up to max_pending pairs are
// remembered until their wait is over too.
//
// Thread-safe, with one mutex. The sink runs under it, on the calling thread, and
// must not call the join. A join depends on order, so it does not merge.
class LabelJoin {
 public:
  // Gets each pair, which is dated by its prediction.
  using Sink = std::function<void(const Prediction& prediction, double truth)>;
  // The same, where a truth may be several numbers. A Sink gets NaN for such a one.
  struct AnySink {
    using Take = std::function<void(const Prediction& prediction, TruthView truth)>;
    explicit AnySink(Take function) : take(std::move(function)) {}
    Take take;
  };

  static absl::StatusOr<LabelJoin> Create(const JoinOptions& options, Sink sink);
  static absl::StatusOr<LabelJoin> Create(const JoinOptions& options, AnySink sink);

  LabelJoin(LabelJoin&& other) noexcept;
  LabelJoin& operator=(LabelJoin&& other) noexcept;
  ~LabelJoin();

  void AddPrediction(std::string_view id, const Prediction& prediction);
  void AddLabel(std::string_view id, absl::Time time, double truth);
  void AddLabel(std::string_view id, absl::Time time, std::span<const double> truth);

  // Moves the clock on, so that events expire while none come. Call it before
  // advancing the windows behind the join.
  void AdvanceTo(absl::Time now);

  JoinCounts counts() const;
  // The ids that wait, oldest first, and then those of the pairs that it remembers.
  std::vector<std::string> Ids() const;
  const JoinOptions& options() const;

  // The options, the counts, and all that waits.
  std::string Serialize() const;
  static absl::StatusOr<LabelJoin> Parse(std::string_view bytes, Sink sink);
  static absl::StatusOr<LabelJoin> Parse(std::string_view bytes, AnySink sink);

 private:
  class Table;
  explicit LabelJoin(std::unique_ptr<Table> table);

  std::unique_ptr<Table> table_;
};

}  // namespace tallymark

#endif  // TALLYMARK_LABEL_JOIN_H_
