// Measures the false alarms of alert rules on a steady stream, and their delay on a real drop. Each
// rule tests the last hour's ROC AUC once a minute. docs/monitor/alerts.md has the results.
//
//   alerts_simulation [DAYS [DROPS]]

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <map>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "tallymark/monitor.h"

namespace tallymark::bench {
namespace {

// Each class's scores are normal, and this far apart for a ROC AUC of 0.85 and of 0.80.
constexpr double kHealthy = 1.46574;
constexpr double kDegraded = 1.19023;
constexpr double kPrevalence = 0.3;
// So many that the baseline is the true value, and no rule is helped by a lucky one.
constexpr size_t kValidationRows = 4'000'000;

constexpr int kHour = 60;
constexpr int kDay = 24 * kHour;
// A drop lasts for the last four hours of a cycle, so the day before it is healthy.
constexpr int kCycle = 30 * kHour;
constexpr int kDropStart = kCycle - 4 * kHour;

struct Setting {
  double confidence;
  std::vector<std::string> rules;
};

AnyAccumulator Like(double confidence) {
  return *AnyAccumulator::Create("binary", {{"metrics", "roc_auc"}, {"confidence", confidence}});
}

// It uses none of the standard library's distributions, which differ from one library to another.
class Model {
 public:
  explicit Model(uint64_t seed) : random_(seed) {}

  // The columns are good until the next call.
  Events Draw(size_t rows, double separation) {
    truths_.resize(rows);
    scores_.resize(rows);
    for (size_t row = 0; row < rows; ++row) {
      truths_[row] = Uniform() < kPrevalence ? 1 : 0;
      const double radius = std::sqrt(-2 * std::log(1 - Uniform()));
      const double noise = radius * std::cos(2 * std::numbers::pi * Uniform());
      // A service reports a probability, here to two places.
      const double logit = noise + separation * (truths_[row] - 0.5);
      scores_[row] = std::round(100 / (1 + std::exp(-logit))) / 100;
    }
    return {.columns = {truths_, scores_}};
  }

 private:
  double Uniform() { return std::ldexp(static_cast<double>(random_() >> 11), -53); }

  std::mt19937_64 random_;
  std::vector<double> truths_;
  std::vector<double> scores_;
};

// For each rule, the minutes at which it fired.
std::map<std::string, std::vector<int>> Run(const Setting& setting, size_t rows_a_minute,
                                            int minutes, bool with_drops) {
  std::map<std::string, std::vector<int>> fired;
  int minute = 0;
  Monitor monitor = *Monitor::Create(
      Like(setting.confidence),
      {.window = absl::Hours(1), .step = absl::Minutes(1), .alerts = setting.rules},
      {.on_alert = [&](const Alert& alert) { fired[alert.rule].push_back(minute); },
       .clock = [&] { return absl::UnixEpoch() + absl::Minutes(minute); }});
  Model model(2 * rows_a_minute + (with_drops ? 1 : 0));
  for (; minute < minutes; ++minute) {
    const bool is_degraded = with_drops && minute % kCycle >= kDropStart;
    monitor.AddBatch(model.Draw(rows_a_minute, is_degraded ? kDegraded : kHealthy)).value();
  }
  return fired;
}

// Alerts less than an hour apart are one alarm.
int Alarms(const std::vector<int>& minutes) {
  int alarms = 0;
  for (size_t i = 0; i < minutes.size(); ++i)
    alarms += i == 0 || minutes[i] - minutes[i - 1] > kHour ? 1 : 0;
  return alarms;
}

// The minutes from the start of each drop that was caught to its first alert, in order.
std::vector<int> Delays(const std::vector<int>& minutes) {
  std::map<int, int> firsts;
  for (const int minute : minutes) {
    if (minute % kCycle > kDropStart) firsts.emplace(minute / kCycle, minute % kCycle - kDropStart);
  }
  std::vector<int> delays;
  delays.reserve(firsts.size());
  for (const auto& [cycle, delay] : firsts) delays.push_back(delay);
  std::ranges::sort(delays);
  return delays;
}

void Simulate(int days, int drops) {
  const std::string path =
      std::filesystem::temp_directory_path() / text::Cat("validation-", getpid(), ".state");
  Tally validation(Like(0.95));
  Model model(1);
  validation.AddBatch(model.Draw(kValidationRows, kHealthy)).value();
  if (!validation.Save(path).ok()) std::abort();
  const std::string saved = text::Cat("saved(", path, ")");
  const std::vector<Setting> settings = {
      {0.95, {"roc_auc_ci_upper < " + saved, "roc_auc < " + saved + " - 0.02"}},
      {0.999,
       {"roc_auc_ci_upper < " + saved + " - 0.01 for 10 windows",
        "roc_auc_ci_upper < " + saved + " for 10 windows",
        "roc_auc_ci_upper < ago(1d) - 0.01 for 10 windows",
        "roc_auc_ci_upper < ago(1d) - 0.02 for 10 windows"}}};

  std::printf("The validation state's ROC AUC is %.4f.\n\n",
              *validation.Total().Compute().Get("roc_auc"));
  std::printf(
      "| Rows an hour | Confidence | Rule | False alarms in %d days | Drops caught, of %d | "
      "Median delay |\n|---|---|---|---|---|---|\n",
      days, drops);
  for (const size_t rows_a_minute : {size_t{20}, size_t{200}}) {
    for (const Setting& setting : settings) {
      auto steady = Run(setting, rows_a_minute, days * kDay, /*with_drops=*/false);
      auto dropping = Run(setting, rows_a_minute, drops * kCycle, /*with_drops=*/true);
      for (const std::string& rule : setting.rules) {
        const std::vector<int> delays = Delays(dropping[rule]);
        const auto middle = static_cast<size_t>(drops / 2);
        const std::string median =
            middle < delays.size() ? text::Cat(delays[middle], " min") : "over 4 h";
        std::printf("| %zu | %g | `%s` | %d | %zu | %s |\n", rows_a_minute * kHour,
                    setting.confidence, absl::StrReplaceAll(rule, {{path, "FILE"}}).c_str(),
                    Alarms(steady[rule]), delays.size(), median.c_str());
      }
      std::fflush(stdout);
    }
  }
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace tallymark::bench

int main(int argc, char** argv) {
  tallymark::bench::Simulate(argc > 1 ? std::stoi(argv[1]) : 360,
                             argc > 2 ? std::stoi(argv[2]) : 100);
}
