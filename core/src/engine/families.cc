#include "engine/families.h"

#include <array>
#include <atomic>
#include <charconv>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "tallymark/text.h"

namespace tallymark::internal {
namespace {

constexpr uint32_t kLargestUsualCutoff = 1000;
constexpr size_t kMaxUnusualMembers = 16384;

// The text with the number in place of each k that is a word of its own.
std::string WithCutoff(std::string_view pattern, uint32_t k) {
  const auto is_in_word = [&](size_t at) {
    return at < pattern.size() && absl::ascii_isalnum(static_cast<unsigned char>(pattern[at]));
  };
  std::string filled;
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == 'k' && !is_in_word(at - 1) && !is_in_word(at + 1)) {
      filled += Cat(k);
    } else {
      filled += pattern[at];
    }
  }
  return filled;
}

// A member with all that it views.
class KeptMember : public Member {
 public:
  KeptMember(const MetricInfo& family, const MetricFormulas& shared, uint32_t k)
      : Member{family, shared}, family_(&family), k_(k) {
    for (std::string_view* pattern : {&info.name, &info.formula, &info.aliases, &info.title})
      *pattern = Keep(*pattern);
    if (info.group.empty()) info.group = family.name;
    for (auto* needs : {&formulas.value.needs, &formulas.interval.needs}) {
      std::vector<const StatisticType*>& own = needs_.emplace_back();
      for (const StatisticType* type : *needs) {
        own.push_back(type->has_cutoff
                          ? &types_.emplace_back(StatisticType{Keep(type->id), type->make, true, k})
                          : type);
      }
      *needs = own;
    }
  }
  KeptMember(const KeptMember&) = delete;
  KeptMember& operator=(const KeptMember&) = delete;

  bool Is(const MetricInfo& family, uint32_t k) const { return family_ == &family && k_ == k; }

  const KeptMember* next = nullptr;

 private:
  std::string_view Keep(std::string_view pattern) {
    return texts_.emplace_back(WithCutoff(pattern, k_));
  }

  const MetricInfo* family_;
  uint32_t k_;
  std::list<std::string> texts_;
  std::list<StatisticType> types_;
  std::list<std::vector<const StatisticType*>> needs_;
};

}  // namespace

std::optional<uint32_t> CutoffIn(std::string_view name, const MetricInfo& family) {
  const size_t digits = name.find_first_of("123456789");
  uint32_t k = 0;
  if (digits != std::string_view::npos)
    std::from_chars(name.data() + digits, name.data() + name.size(), k);
  if (k == 0) return std::nullopt;
  const std::string own = WithCutoff(family.name, k);
  const std::string aliases = WithCutoff(family.aliases, k);
  return MetricInfo{own, "", aliases}.IsNamed(name) ? std::optional(k) : std::nullopt;
}

absl::StatusOr<const Member*> MemberOf(const MetricInfo& family, const MetricFormulas& formulas,
                                       uint32_t k) {
  // The lists only grow, and have no lock that a fork could leave held.
  static std::array<std::atomic<const KeptMember*>, 251> lists;
  static std::atomic<size_t> unusual;
  std::atomic<const KeptMember*>& list = lists[k % lists.size()];
  const KeptMember* first = list.load();
  while (true) {
    for (const KeptMember* each = first; each != nullptr; each = each->next) {
      if (each->Is(family, k)) return each;
    }
    if (k > kLargestUsualCutoff && unusual >= kMaxUnusualMembers) {
      return absl::ResourceExhaustedError(Cat("cannot add ", WithCutoff(family.name, k),
                                              ": one process may use at most ", kMaxUnusualMembers,
                                              " metrics whose k is above ", kLargestUsualCutoff));
    }
    auto made = std::make_unique<KeptMember>(family, formulas, k);
    made->next = first;
    if (!list.compare_exchange_strong(first, made.get())) continue;
    if (k > kLargestUsualCutoff) ++unusual;
    return made.release();
  }
}

}  // namespace tallymark::internal
