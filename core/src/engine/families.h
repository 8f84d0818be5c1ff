#ifndef TALLYMARK_ENGINE_FAMILIES_H_
#define TALLYMARK_ENGINE_FAMILIES_H_

// The members of a family of metrics, such as ndcg_at_5 of ndcg_at_k. A member is an ordinary
// metric with statistics of its own, so only the choice of a state's metrics knows of families.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "tallymark/internal/metric_table.h"

namespace tallymark::internal {

// The most members of one family that a state may have.
inline constexpr size_t kMaxMembers = 256;

struct Member {
  MetricInfo info;
  MetricFormulas formulas;
};

// The k of the member that has this name or alias, if the family has one.
std::optional<uint32_t> CutoffIn(std::string_view name, const MetricInfo& family);

// A member lives as long as the program, since reports view its texts. So that damaged states
// cannot fill the memory with members, this fails with kResourceExhausted for a k above 1,000 once
// there are 16,384 such members. `formulas` are those of the members, and must live as long.
absl::StatusOr<const Member*> MemberOf(const MetricInfo& family, const MetricFormulas& formulas,
                                       uint32_t k);

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_FAMILIES_H_
