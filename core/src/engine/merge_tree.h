#ifndef TALLYMARK_ENGINE_MERGE_TREE_H_
#define TALLYMARK_ENGINE_MERGE_TREE_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "tallymark/internal/any_statistic.h"

namespace tallymark::internal {

// The merge of statistics in numbered slots. Changing one costs O(log slots) merges at the next
// read, and needs no subtraction.
class MergeTree {
 public:
  // Null empties the slot.
  void Set(size_t slot, std::unique_ptr<AnyStatistic> statistic) {
    if (slot >= leaves()) Grow(std::bit_ceil(slot + 1));
    size_t node = leaves() + slot;
    nodes_[node].merged = std::move(statistic);
    while ((node /= 2) > 0) nodes_[node].is_stale = true;
  }

  // Null if every slot is empty.
  const AnyStatistic* Read() { return nodes_.empty() ? nullptr : Read(1); }

 private:
  struct Node {
    std::unique_ptr<AnyStatistic> merged;
    bool is_stale = false;
  };

  size_t leaves() const { return nodes_.size() / 2; }

  void Grow(size_t slots) {
    std::vector<Node> nodes(2 * slots);
    for (size_t node = 1; node < slots; ++node) nodes[node].is_stale = true;
    std::move(nodes_.data() + leaves(), nodes_.data() + nodes_.size(), nodes.data() + slots);
    nodes_ = std::move(nodes);
  }

  const AnyStatistic* Read(size_t index) {
    Node& node = nodes_[index];
    if (!node.is_stale) return node.merged.get();
    node.merged = nullptr;
    for (const AnyStatistic* child : {Read(2 * index), Read(2 * index + 1)}) {
      if (child == nullptr) continue;
      if (node.merged == nullptr) {
        node.merged = child->Clone();
      } else {
        node.merged->Merge(*child);
      }
    }
    node.is_stale = false;
    return node.merged.get();
  }

  // The root is node 1, and the children of node n are 2n and 2n + 1.
  std::vector<Node> nodes_;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_MERGE_TREE_H_
