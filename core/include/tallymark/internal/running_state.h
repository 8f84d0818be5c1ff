#ifndef TALLYMARK_INTERNAL_RUNNING_STATE_H_
#define TALLYMARK_INTERNAL_RUNNING_STATE_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tallymark/internal/state.h"

namespace tallymark::internal {

// How much of a merge a reader needs.
enum class Detail {
  kEverything,
  kSums,  // only what ComputeSums reads, so histograms are left empty
};

// The merge of a changing set of states, such as the panes of a window, at a cost that follows the
// changes and not the size of the set. It has the bytes that plain merging gives.
//
// Sums are subtracted, histograms are kept finer than they need be, and a statistic that refuses
// to subtract moves to a tree of partial merges.
class RunningState {
 public:
  // Of no parts. Each part must have the options of `like`.
  RunningState(const State& like, Detail detail);
  RunningState(RunningState&& other) noexcept;
  RunningState& operator=(RunningState&& other) noexcept;
  ~RunningState();

  // A part must stay where it is, and unchanged, until it is erased.
  void Insert(const State& part);
  void Erase(const State& part);
  bool empty() const { return slots_.empty(); }

  const State& Read();

  // Compacts a state and packs its histograms, which suits one that will be kept as a part.
  static void Seal(State& state);
  // Empties its histograms.
  static void KeepSums(State& state);
  // Merges `added` and subtracts `removed`. Unlike State::Subtract, it takes a coarsened histogram,
  // and a maximum that is sure to stand. It fails with kNotFound if the state lacks those rows.
  // After any failure the state is of no use.
  static absl::Status Replace(State& state, const State& removed, const State& added);

 private:
  struct Upkeep;

  // Calls visit(const Statistics&) on statistics that have all the rows of the part.
  template <class Visit>
  static void WithStatistics(const State& part, Visit visit);

  // Brings each statistic into step with a part that comes or goes, in this slot of the trees.
  void Update(const State& part, size_t slot, bool comes);
  void MoveToTree(size_t place);
  void ReadHistograms(size_t place);

  State merged_;
  // For each statistic. Null for one that is merged into merged_, and subtracted from it.
  std::vector<std::unique_ptr<Upkeep>> upkeep_;
  bool is_stale_ = false;  // whether merged_ lags behind the upkeep
  // Each part's leaf in the trees.
  absl::flat_hash_map<const State*, size_t> slots_;
  std::vector<size_t> free_slots_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_RUNNING_STATE_H_
