#include "cli/page/headlines.h"

#include <array>

namespace tallymark::cli::page {
namespace {

constexpr auto kHeadlines = std::to_array<Headline>({
    {"rmse", "RMSE"},
    {"mae", "MAE"},
    {"r2", "R²"},
    {"mape", "MAPE"},
    {"median_absolute_error", "Median error"},
    {"p90_absolute_error", "90th percentile error"},
    {"bias", "Bias"},
    {"mse", "MSE"},
    {"rmsle", "RMSLE"},
    {"wape", "WAPE"},
    {"smape", "SMAPE"},
    {"max_error", "Largest error"},
    {"mean_pinball_loss", "Pinball loss"},
    {"huber_loss", "Huber loss"},
    {"mean_poisson_deviance", "Poisson deviance"},
    {"mean_gamma_deviance", "Gamma deviance"},
    {"mean_tweedie_deviance", "Tweedie deviance"},

    {"log_loss", "Log loss"},
    {"roc_auc", "ROC AUC"},
    {"roc_auc_macro", "Mean ROC AUC"},
    {"accuracy", "Accuracy"},
    {"recall", "Recall"},
    {"precision", "Precision"},
    {"f1", "F1"},
    {"f1_macro", "Mean F1"},
    {"balanced_accuracy", "Balanced accuracy"},
    {"mcc", "MCC"},
    {"average_precision", "Average precision"},
    {"brier", "Brier score"},
    {"specificity", "Specificity"},
    {"fpr", "False positive rate"},
    {"normalized_entropy", "Normalised entropy"},
    {"expected_calibration_error", "Calibration error"},

    {"mse_difference", "MSE, b − a"},
    {"mse_a", "MSE of a"},
    {"mse_b", "MSE of b"},
    {"mae_difference", "MAE, b − a"},
    {"mae_a", "MAE of a"},
    {"mae_b", "MAE of b"},
    {"log_loss_difference", "Log loss, b − a"},
    {"log_loss_a", "Log loss of a"},
    {"log_loss_b", "Log loss of b"},
    {"mcnemar_p", "McNemar's p"},
    {"accuracy_difference", "Accuracy, b − a"},
    {"accuracy_a", "Accuracy of a"},
    {"accuracy_b", "Accuracy of b"},
});

}  // namespace

std::vector<Headline> HeadlinesOf(const Report& report) {
  std::vector<Headline> found;
  for (const Headline& headline : kHeadlines) {
    if (report.Find(headline.name) != nullptr) found.push_back(headline);
  }
  if (!found.empty()) return found;
  for (const Report::Entry& entry : report.metrics)
    found.push_back({entry.info.name, entry.info.name});
  return found;
}

}  // namespace tallymark::cli::page
