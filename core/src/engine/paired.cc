#include "tallymark/paired.h"

#include "metrics/paired_metrics.h"
#include "tallymark/extending/binary_metrics.h"
#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/boost_features.h"

namespace tallymark {
namespace {

using internal::Side;

template <class Single, class Loss>
using A = internal::PairedMean<Single, Loss, Side::kA>;
template <class Single, class Loss>
using B = internal::PairedMean<Single, Loss, Side::kB>;
template <class Single, class Loss>
using Difference = internal::PairedMean<Single, Loss, Side::kDifference>;

constexpr internal::Catalog Paired(internal::Catalog catalog) {
  catalog.paired = true;
  return catalog;
}

}  // namespace

// As in the other tables, the defaults never change.

const internal::Catalog& PairedRegression::catalog() {
  using namespace losses;
  static constexpr internal::Catalog kCatalog = Paired(
      internal::kCatalogOf<6, A<Mse, Squared>, B<Mse, Squared>, Difference<Mse, Squared>,
                           A<Mae, Absolute>, B<Mae, Absolute>, Difference<Mae, Absolute>,
                           A<PinballLoss, Pinball>, B<PinballLoss, Pinball>,
                           Difference<PinballLoss, Pinball>, A<TweedieDeviance, Tweedie>,
                           B<TweedieDeviance, Tweedie>, Difference<TweedieDeviance, Tweedie>>);
  return kCatalog;
}

const internal::Catalog& PairedBinary::catalog() {
  using losses::CrossEntropy;
  using losses::Hit;
  static constexpr internal::Catalog kCatalog =
      Paired(internal::kCatalogOf<12, A<Accuracy, Hit>, B<Accuracy, Hit>, Difference<Accuracy, Hit>,
                                  internal::OnlyARight, internal::OnlyBRight, internal::McNemar,
                                  A<LogLoss, CrossEntropy>, B<LogLoss, CrossEntropy>,
                                  Difference<LogLoss, CrossEntropy>, A<Brier, losses::Brier>,
                                  B<Brier, losses::Brier>, Difference<Brier, losses::Brier>>);
  return kCatalog;
}

}  // namespace tallymark
