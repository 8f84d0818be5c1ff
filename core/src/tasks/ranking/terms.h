#ifndef TALLYMARK_TASKS_RANKING_TERMS_H_
#define TALLYMARK_TASKS_RANKING_TERMS_H_

// Each metric's figure for one query, which is the mean over all orders of its tied items. Each is
// one fixed sequence of IEEE operations: changing it changes stored states.

#include <cstddef>
#include <cstdint>
#include <span>

#include "tallymark/extending/block.h"

namespace tallymark::ranking {

// As k, it takes in the whole list.
inline constexpr size_t kWholeList = SIZE_MAX;

// These write a term from 0 to 1 for each query of the block, or NaN if nothing in it is relevant.
void NdcgTerms(const Block& block, size_t k, std::span<double> terms);
void PrecisionTerms(const Block& block, size_t k, std::span<double> terms);
void RecallTerms(const Block& block, size_t k, std::span<double> terms);
void HitTerms(const Block& block, size_t k, std::span<double> terms);
void AveragePrecisionTerms(const Block& block, size_t k, std::span<double> terms);
void ReciprocalRankTerms(const Block& block, size_t k, std::span<double> terms);

// Each query's ROC AUC over its retrieved items, and how many those are. They are NaN and 0 if the
// items are of one class.
void AucTerms(const Block& block, std::span<double> terms, std::span<double> items);

}  // namespace tallymark::ranking

#endif  // TALLYMARK_TASKS_RANKING_TERMS_H_
