#ifndef TALLYMARK_TASKS_RANKING_STATISTICS_H_
#define TALLYMARK_TASKS_RANKING_STATISTICS_H_

// The sums over queries behind the ranking metrics.

#include <cstddef>
#include <span>
#include <string_view>

#include "tallymark/extending/loss_statistics.h"
#include "tallymark/extending/statistic.h"
#include "tallymark/internal/joined.h"
#include "tasks/ranking/terms.h"

namespace tallymark::ranking {

// A kind of term has a kId, and one of the functions of terms.h as kTerms.
using TermsFunction = void (*)(const Block& block, size_t k, std::span<double> terms);

void AddTerms(const Block& block, TermsFunction terms, size_t k, ExactSum& sum);
void AddTerms(const Block& block, TermsFunction terms, size_t k, internal::LossMoments& moments);

// The weighted sum of the terms, and what its standard error needs.
template <class Kind>
struct Total : statistics::MagnitudeSum {
  static constexpr std::string_view kId = Kind::kId;
  void Add(const Block& block) { AddTerms(block, Kind::kTerms, kWholeList, total); }
};
template <class Kind>
struct Spread : internal::LossMoments {
  static constexpr std::string_view kId = internal::kJoined<Kind::kId, internal::kSpreadSuffix>;
  void Add(const Block& block) { AddTerms(block, Kind::kTerms, kWholeList, *this); }
};

// The same for the top k.
template <class Kind>
struct TotalAtK : statistics::MagnitudeSum {
  static constexpr std::string_view kId = Kind::kId;
  void Add(const Block& block) { AddTerms(block, Kind::kTerms, cutoff.k, total); }

  Cutoff cutoff;
};
template <class Kind>
struct SpreadAtK : internal::LossMoments {
  static constexpr std::string_view kId = Spread<Kind>::kId;
  void Add(const Block& block) { AddTerms(block, Kind::kTerms, cutoff.k, *this); }

  Cutoff cutoff;
};

// The queries without a relevant item.
struct NothingRelevant : statistics::LeftOut {
  static constexpr std::string_view kId = "nothing_relevant";
  void Add(const Block& block);
};

// The queries whose retrieved items are all relevant, or all not.
struct OneClass : statistics::LeftOut {
  static constexpr std::string_view kId = "one_class";
  void Add(const Block& block);
};

// Over the other queries, the weighted sums of their retrieved items, and of those times their ROC
// AUC.
struct AucItems : statistics::MagnitudeSum {
  static constexpr std::string_view kId = "auc_items";
  void Add(const Block& block);
};
struct AucTotal : statistics::MagnitudeSum {
  static constexpr std::string_view kId = "query_auc";
  void Add(const Block& block);
};
struct AucSpread : internal::LossMoments {
  static constexpr std::string_view kId = "query_auc_spread";
  void Add(const Block& block);
};

}  // namespace tallymark::ranking

#endif  // TALLYMARK_TASKS_RANKING_STATISTICS_H_
