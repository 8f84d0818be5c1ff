#include "cli/page/headlines.h"

#include <array>

namespace tallymark::cli::page {
namespace {

constexpr auto kHeadlines = std::to_array<Headline>({
    {"rmse", "RMSE", Worse::kHigher},
    {"mae", "MAE", Worse::kHigher},
    {"r2", "R²", Worse::kLower},
    {"mape", "MAPE", Worse::kHigher},
    {"median_absolute_error", "Median error", Worse::kHigher},
    {"p90_absolute_error", "90th percentile error", Worse::kHigher},
    {"bias", "Bias", Worse::kNeither},
    {"mse", "MSE", Worse::kHigher},
    {"rmsle", "RMSLE", Worse::kHigher},
    {"wape", "WAPE", Worse::kHigher},
    {"smape", "SMAPE", Worse::kHigher},
    {"max_error", "Largest error", Worse::kHigher},
    {"mean_pinball_loss", "Pinball loss", Worse::kHigher},
    {"huber_loss", "Huber loss", Worse::kHigher},
    {"mean_poisson_deviance", "Poisson deviance", Worse::kHigher},
    {"mean_gamma_deviance", "Gamma deviance", Worse::kHigher},
    {"mean_tweedie_deviance", "Tweedie deviance", Worse::kHigher},

    {"log_loss", "Log loss", Worse::kHigher},
    {"roc_auc", "ROC AUC", Worse::kLower},
    {"roc_auc_macro", "Mean ROC AUC", Worse::kLower},
    {"accuracy", "Accuracy", Worse::kLower},
    {"recall", "Recall", Worse::kLower},
    {"precision", "Precision", Worse::kLower},
    {"f1", "F1", Worse::kLower},
    {"f1_macro", "Mean F1", Worse::kLower},
    {"balanced_accuracy", "Balanced accuracy", Worse::kLower},
    {"mcc", "MCC", Worse::kLower},
    {"average_precision", "Average precision", Worse::kLower},
    {"brier", "Brier score", Worse::kHigher},
    {"specificity", "Specificity", Worse::kLower},
    {"fpr", "False positive rate", Worse::kHigher},
    {"normalized_entropy", "Normalised entropy", Worse::kHigher},
    {"expected_calibration_error", "Calibration error", Worse::kHigher},

    {"mse_difference", "MSE, b − a", Worse::kHigher},
    {"mae_difference", "MAE, b − a", Worse::kHigher},
    {"log_loss_difference", "Log loss, b − a", Worse::kHigher},
    {"accuracy_difference", "Accuracy, b − a", Worse::kLower},
    {"brier_difference", "Brier score, b − a", Worse::kHigher},
    {"mcnemar_p", "McNemar's p", Worse::kNeither},
});

}  // namespace

std::vector<Headline> HeadlinesOf(const Report& report) {
  std::vector<Headline> found;
  for (const Headline& headline : kHeadlines) {
    if (report.Find(headline.name) != nullptr) found.push_back(headline);
  }
  if (!found.empty()) return found;
  for (const Report::Entry& entry : report.metrics)
    found.push_back({entry.info.name, entry.info.name, Worse::kNeither});
  return found;
}

}  // namespace tallymark::cli::page
