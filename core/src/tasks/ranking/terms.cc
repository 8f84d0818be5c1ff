#include "tasks/ranking/terms.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "exact/double_bits.h"
#include "kernels/terms.h"
#include "statistics/workspace.h"
#include "tasks/ranking/ranked_block.h"

namespace tallymark::ranking {
namespace {

constexpr double kUnjudged = std::numeric_limits<double>::quiet_NaN();

double Real(size_t count) { return static_cast<double>(static_cast<int64_t>(count)); }

// How many of a tie's places are among the top k. It must start there.
size_t PlacesWithin(const Tie& tie, size_t k) { return std::min(tie.size, k - tie.above); }

// 1 / log2(rank + 1) for at least this many ranks from 1 on, with the kernels' own logarithm.
std::vector<double> MakeDiscounts(size_t count) {
  std::vector<double> discounts;
  internal::BlockColumn ranks, logs;
  double log_of_two = 0;
  while (discounts.size() < count) {
    std::iota(ranks.begin(), ranks.end(), Real(discounts.size() + 1));
    internal::ComputeTerms(internal::Term::kLogOfOnePlus, ranks.data(), ranks.data(), ranks.size(),
                           logs.data());
    if (discounts.empty()) log_of_two = logs.front();
    for (const double log : logs) discounts.push_back(log_of_two / log);
  }
  return discounts;
}

double QueryNdcg(const RankedQuery& query, size_t k, std::span<const double> discounts) {
  double reached = 0;
  for (const Tie& tie : query.ties) {
    if (tie.above >= k) break;
    const std::span<const double> own = discounts.subspan(tie.above, PlacesWithin(tie, k));
    reached += tie.gain / Real(tie.size) * std::accumulate(own.begin(), own.end(), 0.0);
  }
  double ideal = 0;
  for (size_t i = 0; i < std::min(k, query.best.size()); ++i) ideal += query.best[i] * discounts[i];
  return reached / ideal;
}

double RelevantInTop(const RankedQuery& query, size_t k) {
  double count = 0;
  for (const Tie& tie : query.ties) {
    if (tie.above >= k) break;
    count += Real(tie.relevant) * Real(PlacesWithin(tie, k)) / Real(tie.size);
  }
  return count;
}

// The mean of worth(rank) at the first relevant rank, taking it as 0 past the top k.
template <class Worth>
double AtFirstRelevant(const RankedQuery& query, size_t k, Worth worth) {
  // The chances only fall, and those below this add up to less than a term's rounding.
  constexpr double kNegligible = 0x1p-200;
  if (query.ties.empty() || query.ties.front().above >= k) return 0;
  const Tie& tie = query.ties.front();
  const size_t others = tie.size - tie.relevant;
  const size_t last = std::min(others, PlacesWithin(tie, k) - 1);
  double chance = Real(tie.relevant) / Real(tie.size);  // that `ahead` of the others come first
  double mean = 0;
  for (size_t ahead = 0;; ++ahead) {
    mean += chance * worth(Real(tie.above + ahead + 1));
    if (ahead == last || chance < kNegligible) return mean;
    chance *= Real(others - ahead) / Real(tie.size - ahead - 1);
  }
}

double QueryHit(const RankedQuery& query, size_t k) {
  if (query.ties.empty()) return 0;
  const Tie& first = query.ties.front();
  if (first.above + first.size - first.relevant < k) return 1;
  return AtFirstRelevant(query, k, [](double /*rank*/) { return 1.0; });
}

// A place in a tie is relevant with the chance relevant / size. If it is, each place before it in
// the tie is so with the chance (relevant - 1) / (size - 1).
double QueryAveragePrecision(const RankedQuery& query, size_t k) {
  double sum = 0;
  size_t found = 0;
  for (const Tie& tie : query.ties) {
    if (tie.above >= k) break;
    if (tie.size == 1) {
      sum += Real(++found) / Real(tie.above + 1);
      continue;
    }
    const double each_before = Real(tie.relevant - 1) / Real(tie.size - 1);
    double precisions = 0;
    for (size_t place = 0; place < PlacesWithin(tie, k); ++place)
      precisions += (Real(found + 1) + Real(place) * each_before) / Real(tie.above + place + 1);
    sum += precisions * Real(tie.relevant) / Real(tie.size);
    found += tie.relevant;
  }
  return sum / Real(query.relevant);
}

double QueryAuc(const RankedQuery& query) {
  double misordered = 0;  // pairs, of which a tied one is half
  size_t positives = 0;
  for (const Tie& tie : query.ties) {
    misordered +=
        Real(tie.relevant) * (Real(tie.above - positives) + Real(tie.size - tie.relevant) / 2);
    positives += tie.relevant;
  }
  const double pairs = Real(positives) * Real(query.retrieved - positives);
  return pairs > 0 ? std::max(0.0, pairs - misordered) / pairs : kUnjudged;
}

template <class TermOf>
void ForEachQuery(const Block& block, size_t k, std::span<double> terms, TermOf term) {
  const RankedBlock& ranked = RankedBlock::Of(block, k);
  for (size_t row = 0; row < terms.size(); ++row) {
    const RankedQuery query = ranked.query(row);
    // Rounding in a tie must not take a term past 1.
    terms[row] = query.relevant == 0 ? kUnjudged : std::min(1.0, term(query));
  }
}

}  // namespace

void NdcgTerms(const Block& block, size_t k, std::span<double> terms) {
  static const auto* const usual = new std::vector<double>(MakeDiscounts(1024));
  const size_t ranks = std::min(k, RankedBlock::Of(block, k).longest());
  const std::vector<double> more = MakeDiscounts(ranks > usual->size() ? ranks : 0);
  const std::span<const double> discounts = more.empty() ? *usual : more;
  ForEachQuery(block, k, terms,
               [=](const RankedQuery& query) { return QueryNdcg(query, k, discounts); });
}

void PrecisionTerms(const Block& block, size_t k, std::span<double> terms) {
  ForEachQuery(block, k, terms,
               [k](const RankedQuery& query) { return RelevantInTop(query, k) / Real(k); });
}

void RecallTerms(const Block& block, size_t k, std::span<double> terms) {
  ForEachQuery(block, k, terms, [k](const RankedQuery& query) {
    return RelevantInTop(query, k) / Real(query.relevant);
  });
}

void HitTerms(const Block& block, size_t k, std::span<double> terms) {
  ForEachQuery(block, k, terms, [k](const RankedQuery& query) { return QueryHit(query, k); });
}

void AveragePrecisionTerms(const Block& block, size_t k, std::span<double> terms) {
  ForEachQuery(block, k, terms,
               [k](const RankedQuery& query) { return QueryAveragePrecision(query, k); });
}

void ReciprocalRankTerms(const Block& block, size_t k, std::span<double> terms) {
  ForEachQuery(block, k, terms, [k](const RankedQuery& query) {
    return AtFirstRelevant(query, k, [](double rank) { return 1 / rank; });
  });
}

void AucTerms(const Block& block, std::span<double> terms, std::span<double> items) {
  const RankedBlock& ranked = RankedBlock::Of(block, kWholeList);
  for (size_t row = 0; row < terms.size(); ++row) {
    const RankedQuery query = ranked.query(row);
    terms[row] = QueryAuc(query);
    items[row] = internal::IsNan(terms[row]) ? 0 : Real(query.retrieved);
  }
}

}  // namespace tallymark::ranking
