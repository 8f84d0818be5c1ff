// Measures how often a 95% interval holds the true value when rows come many to a user, with the
// option `cluster` and without it. docs/interpret/intervals.md has the results.
//
//   clusters_simulation [SAMPLES [USERS [SPREAD]]]
//
// A user has 8 rows on average. SPREAD is the standard deviation of the logarithm of that number.

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tallymark/any_accumulator.h"

namespace tallymark::bench {
namespace {

constexpr double kRowsOfUser = 8;
// So many that their metrics stand for the true values.
constexpr size_t kPopulationUsers = 300'000;
constexpr std::array<std::string_view, 3> kClasses = {"a", "b", "c"};

double Logistic(double x) { return 1 / (1 + std::exp(-x)); }

// Each user has a level that the models see, and an offset that they all miss.
struct Sample {
  Sample(size_t count, double spread, std::mt19937_64& random) {
    std::normal_distribution<double> normal;
    std::uniform_real_distribution<double> uniform;
    for (size_t user = 0; user < count; ++user) {
      const auto id = static_cast<double>(random() >> 12);
      const double level = normal(random);
      const double offset = normal(random);
      const double taste = normal(random);
      const double size = kRowsOfUser * std::exp(spread * (normal(random) - spread / 2));
      for (auto left = static_cast<size_t>(size + uniform(random)); left > 0; --left) {
        const double signal = level + 0.7 * normal(random);
        const double hidden = signal + offset + 0.7 * normal(random);
        users.push_back(id);
        amounts.push_back(20 + hidden);
        predictions.push_back(20 + signal);
        labels.push_back(hidden > 0.3 ? 1 : 0);
        scores.push_back(Logistic(2 * signal));
        versus.push_back(Logistic(2 * signal + 0.5 * offset + taste));
        classes.push_back(kClasses[hidden < -0.7 ? 0 : hidden < 0.7 ? 1 : 2]);
        const double sum = std::exp(-2 * signal) + 2 + std::exp(2 * signal);
        for (const double part : {std::exp(-2 * signal), 2.0, std::exp(2 * signal)})
          class_scores.push_back(part / sum);
      }
    }
  }

  void AddTo(AnyAccumulator& state) const {
    const std::string_view task = state.task().name;
    Columns columns = task == "regression"   ? Columns{amounts, predictions}
                      : task == "binary"     ? Columns{labels, scores}
                      : task == "multiclass" ? Columns{classes, class_scores}
                                             : Columns{labels, scores, versus};
    if (state.settings().cluster) columns.emplace_back(users);
    state.AddBatch(columns);
  }

  Report Of(AnyAccumulator state) const {
    AddTo(state);
    return state.Compute();
  }

  std::vector<double> users, amounts, predictions, labels, scores, versus, class_scores;
  std::vector<std::string_view> classes;
};

AnyAccumulator Make(std::string_view task, const char* flag, const char* metrics = "everything") {
  NamedOptions options = {{"metrics", metrics}, {flag, true}};
  if (task == "multiclass") options["classes"] = "a,b,c";
  return AnyAccumulator::Create(task, options).value();
}

// A count has no true value apart from the size of the sample, and a bound is not an estimate.
bool IsEstimate(const Report::Entry& entry) {
  const std::string_view name = entry.info.name;
  return name.size() > 2 ? !name.ends_with("_low") && !name.ends_with("_high") &&
                               !name.starts_with("only_") && !name.ends_with("_p")
                         : name == "r2" || name == "f1";
}

struct Coverage {
  void Count(const Report::Entry& entry, double truth) {
    any |= entry.interval.has_value();
    if (entry.interval && entry.interval->lower <= truth && truth <= entry.interval->upper) ++held;
  }
  void Print(size_t samples) const {
    if (any) {
      std::printf(" %8.1f%%", 100 * held / static_cast<double>(samples));
    } else {
      std::printf(" %9s", "none");
    }
  }

  double held = 0;
  bool any = false;
};

void Simulate(std::string_view task, const Sample& population, size_t samples, size_t users,
              double spread) {
  const AnyAccumulator clustered = Make(task, "cluster");
  const AnyAccumulator independent = Make(task, "intervals");
  const Report truth = population.Of(independent);
  std::vector<std::array<Coverage, 2>> coverage(truth.metrics.size());
  std::mt19937_64 random(users);
  for (size_t trial = 0; trial < samples; ++trial) {
    const Sample sample(users, spread, random);
    const std::array reports = {sample.Of(clustered), sample.Of(independent)};
    for (size_t i = 0; i < coverage.size(); ++i) {
      for (size_t way = 0; way < 2; ++way)
        coverage[i][way].Count(reports[way].metrics[i], truth.metrics[i].value.value_or(NAN));
    }
  }
  std::printf("\n%-32s %9s %9s\n", std::string(task).c_str(), "cluster", "intervals");
  for (size_t i = 0; i < coverage.size(); ++i) {
    if (!IsEstimate(truth.metrics[i])) continue;
    std::printf("%-32s", std::string(truth.metrics[i].info.name).c_str());
    for (const Coverage& way : coverage[i]) way.Print(samples);
    std::printf("\n");
  }
  std::fflush(stdout);
}

// The cost of the default metrics, in processor time.
void PrintCost(std::string_view task, const Sample& population) {
  for (const char* flag : {"intervals", "cluster"}) {
    AnyAccumulator state = Make(task, flag, "default");
    const std::clock_t start = std::clock();
    population.AddTo(state);
    const std::clock_t added = std::clock();
    const auto rows = static_cast<double>(state.Compute().rows);
    const std::clock_t computed = std::clock();
    std::printf("%-9s: %.1f ns a row, %.2f ms to compute, %zu bytes stored\n", flag,
                1e9 * static_cast<double>(added - start) / CLOCKS_PER_SEC / rows,
                1e3 * static_cast<double>(computed - added) / CLOCKS_PER_SEC,
                state.Serialize().size());
  }
}

}  // namespace
}  // namespace tallymark::bench

int main(int argc, char** argv) {
  namespace bench = tallymark::bench;
  const size_t samples = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 2000;
  const size_t users = argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 200;
  const double spread = argc > 3 ? std::strtod(argv[3], nullptr) : 0.5;
  std::mt19937_64 random(0);
  const bench::Sample population(bench::kPopulationUsers, spread, random);
  for (const char* task : {"regression", "binary", "multiclass", "paired_binary"}) {
    bench::Simulate(task, population, samples, users, spread);
    bench::PrintCost(task, population);
  }
}
