#include "tallymark/internal/running_state.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/cluster_groups.h"
#include "engine/config.h"
#include "engine/merge_tree.h"
#include "exact/default_float_mode.h"
#include "statistics/running_histogram.h"

namespace tallymark::internal {

// How one statistic is kept, if not by subtraction: in a tree, or else as its histograms.
struct RunningState::Upkeep {
  std::optional<MergeTree> tree;
  std::vector<RunningHistogram> histograms;  // none if only sums are needed
};

template <class Visit>
void RunningState::WithStatistics(const State& part, Visit visit) {
  if (!part.HasBufferedRows()) return visit(part.statistics());
  State flushed = part;
  flushed.Compact();
  visit(flushed.statistics());
}

RunningState::RunningState(const State& like, Detail detail) : merged_(like.Empty()) {
  upkeep_.reserve(merged_.statistics().size());
  for (const auto& statistic : merged_.statistics()) {
    const std::span<const BudgetedHistogram> histograms = statistic->histograms();
    upkeep_.push_back(histograms.empty() ? nullptr : std::make_unique<Upkeep>());
    if (detail == Detail::kSums) continue;
    for (const BudgetedHistogram& histogram : histograms)
      upkeep_.back()->histograms.emplace_back(histogram);
  }
}

RunningState::RunningState(RunningState&& other) noexcept = default;
RunningState& RunningState::operator=(RunningState&& other) noexcept = default;
RunningState::~RunningState() = default;

void RunningState::Insert(const State& part) {
  size_t slot = slots_.size();
  if (!free_slots_.empty()) {
    slot = free_slots_.back();
    free_slots_.pop_back();
  }
  slots_.emplace(&part, slot);
  merged_.rows_ += part.rows_;
  merged_.rejected_ += part.rejected_;
  merged_.clipped_ += part.clipped_;
  Update(part, slot, /*comes=*/true);
}

void RunningState::Erase(const State& part) {
  const size_t slot = slots_.extract(&part).mapped();
  free_slots_.push_back(slot);
  merged_.rows_ -= part.rows_;
  merged_.rejected_ -= part.rejected_;
  merged_.clipped_ -= part.clipped_;
  Update(part, slot, /*comes=*/false);
}

void RunningState::Update(const State& part, size_t slot, bool comes) {
  is_stale_ = true;
  const DefaultFloatMode mode;
  Statistics& merged = merged_.mutable_statistics();
  WithStatistics(part, [&](const Statistics& statistics) {
    for (size_t place = 0; place < merged.size(); ++place) {
      const AnyStatistic& statistic = *statistics[place];
      Upkeep* const upkeep = upkeep_[place].get();
      if (upkeep == nullptr && comes) {
        merged[place]->Merge(statistic);
      } else if (upkeep == nullptr) {
        if (!merged[place]->Subtract(statistic).ok()) MoveToTree(place);
      } else if (upkeep->tree) {
        upkeep->tree->Set(slot, comes ? statistic.Clone() : nullptr);
      } else {
        for (size_t i = 0; RunningHistogram & running : upkeep->histograms) {
          const BudgetedHistogram& histogram = statistic.histograms()[i++];
          comes ? running.Insert(histogram) : running.Erase(histogram);
        }
      }
    }
  });
}

const State& RunningState::Read() {
  if (!std::exchange(is_stale_, false)) return merged_;
  const DefaultFloatMode mode;
  for (size_t place = 0; place < upkeep_.size(); ++place) {
    Upkeep* const upkeep = upkeep_[place].get();
    if (upkeep == nullptr) continue;
    if (!upkeep->tree) {
      ReadHistograms(place);
      continue;
    }
    const AnyStatistic* const root = upkeep->tree->Read();
    merged_.mutable_statistics()[place] =
        root != nullptr ? root->Clone() : merged_.Empty().statistics()[place]->Clone();
  }
  return merged_;
}

void RunningState::MoveToTree(size_t place) {
  upkeep_[place] = std::make_unique<Upkeep>();
  MergeTree& tree = upkeep_[place]->tree.emplace();
  for (const auto& entry : slots_) {
    WithStatistics(*entry.first, [&](const Statistics& statistics) {
      tree.Set(entry.second, statistics[place]->Clone());
    });
  }
}

void RunningState::ReadHistograms(size_t place) {
  for (size_t i = 0; i < upkeep_[place]->histograms.size(); ++i) {
    RunningHistogram& running = upkeep_[place]->histograms[i];
    BudgetedHistogram& merged = merged_.mutable_statistics()[place]->mutable_histograms()[i];
    std::optional<BudgetedHistogram> read;
    while (!(read = running.Read())) {
      running = RunningHistogram(merged);
      for (const auto& entry : slots_) {
        WithStatistics(*entry.first, [&](const Statistics& statistics) {
          running.Insert(statistics[place]->histograms()[i]);
        });
      }
    }
    merged = *std::move(read);
  }
}

void RunningState::Seal(State& state) {
  state.Compact();
  for (size_t place = 0; place < state.statistics().size(); ++place) {
    // Statistics that copies share are left shared if there is nothing to pack.
    if (std::ranges::all_of(state.statistics()[place]->histograms(), &BudgetedHistogram::IsPacked))
      continue;
    for (BudgetedHistogram& histogram : state.mutable_statistics()[place]->mutable_histograms())
      histogram.Pack();
  }
  if (state.settings().cluster && !ClusterGroups::In(state.statistics())->IsPacked())
    ClusterGroups::In(state.mutable_statistics())->Pack();
}

void RunningState::KeepSums(State& state) {
  for (size_t place = 0; place < state.statistics().size(); ++place) {
    if (state.statistics()[place]->histograms().empty()) continue;
    for (BudgetedHistogram& histogram : state.mutable_statistics()[place]->mutable_histograms())
      histogram = histogram.Empty();
  }
}

}  // namespace tallymark::internal
