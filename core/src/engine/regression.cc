#include "tallymark/regression.h"

#include "tallymark/extending/regression_metrics.h"
#include "tallymark/internal/boost_features.h"

namespace tallymark {

// The table of regression metrics, in the order of reports. The first 7 are the
// default, which never changes, so that old and new releases keep merging.
const internal::Catalog& Regression::catalog() {
  return internal::kCatalogOf<7, Mse, Rmse, Mae, Mape, Rmspe, Rmsle, R2, Msle, R2Second, R2Third,
                              ExplainedVariance, R2Sixth, Pearson, R2Seventh, R2Eighth, Bias, Wape,
                              Smape, MaxError, MedianError, MedianError::Low, MedianError::High,
                              P90Error, P90Error::Low, P90Error::High, P99Error, P99Error::Low,
                              P99Error::High, PinballLoss, HuberLoss, PoissonDeviance,
                              GammaDeviance, TweedieDeviance>;
}

}  // namespace tallymark
