// Each 95% interval must hold the population's value in 93% to 97% of samples.

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <iostream>
#include <map>

#include "support/random_rows.h"
#include "tallymark/binary.h"
#include "tallymark/comparison.h"
#include "tallymark/multiclass.h"
#include "tallymark/paired.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

constexpr int kTrials = 1500;
constexpr size_t kPopulation = 5000;
constexpr size_t kSample = 500;

struct Unit {
  double truth, a, b, weight;
};

class Coverage : public testing::TestWithParam<bool> {
 protected:
  // Samples are drawn with replacement, so the population's own figures are the truth.
  void Populate(const std::function<Unit()>& make) {
    for (size_t i = 0; i < kPopulation; ++i) {
      population_.push_back(make());
      if (!GetParam()) population_.back().weight = 1;
    }
  }

  void PopulateNumbers() {
    Populate([&] {
      const double truth = 10 + 4 * random_.Uniform();
      // The heavier rows are the noisier, which Kish's formula alone would miss.
      const double weight = random_.Below(4) == 0 ? 4 : 1;
      const double error = (random_.Uniform() - 0.4) * (2 + weight / 2);
      return Unit{truth, truth + error, truth + 0.8 * error + random_.Uniform() - 0.5, weight};
    });
  }

  void PopulateLabels() {
    Populate([&] {
      const double p = random_.Between(2, 98) / 100.0;
      const double label = random_.Uniform() < p ? 1 : 0;
      // As if two in three negatives had been dropped.
      return Unit{label, p, 0.1 + 0.6 * p + 0.2 * random_.Uniform(),
                  (3 - 2 * label) * (0.5 + random_.Uniform())};
    });
  }

  std::vector<Unit> Sample() {
    std::vector<Unit> sample(kSample);
    for (Unit& unit : sample) unit = population_[random_.Below(kPopulation)];
    return sample;
  }

  void Count(std::string_view name, const MetricValue& value, double truth) {
    if (value.interval_method.empty()) return;
    covered_[name] +=
        value.interval && value.interval->lower <= truth && truth <= value.interval->upper;
  }

  // `of` gives the accumulator of some units.
  template <class Of>
  void Simulate(Of of, size_t intervals) {
    const Report truth = of(population_).Compute();
    for (int trial = 0; trial < kTrials; ++trial) {
      for (const Report::Entry& entry : of(Sample()).Compute().metrics)
        Count(entry.info.name, entry, *truth.Get(entry.info.name));
    }
    Judge(intervals);
  }

  void Judge(size_t intervals) {
    EXPECT_EQ(covered_.size(), intervals);
    for (const auto& [name, count] : covered_) {
      const double share = 100.0 * count / kTrials;
      std::cout << name << " covers " << share << "%\n";
      EXPECT_NEAR(share, 95, 2) << name;
    }
  }

  template <class Accumulator>
  static Accumulator Filled(Accumulator accumulator, const std::vector<Unit>& units) {
    std::vector<double> truths, a, b, weights;
    for (const Unit& unit : units) {
      truths.push_back(unit.truth);
      a.push_back(unit.a);
      b.push_back(unit.b);
      weights.push_back(unit.weight);
    }
    if constexpr (std::is_same_v<typename Accumulator::Row, PairedRow>) {
      accumulator.AddBatch(truths, a, b, weights);
    } else {
      accumulator.AddBatch(truths, a, weights);
    }
    return accumulator;
  }

  Random random_{7};
  std::vector<Unit> population_;
  std::map<std::string_view, int> covered_;
};

TEST_P(Coverage, Regression) {
  PopulateNumbers();
  const Regression empty =
      *Regression::Create({.metrics = {"default", "msle", "bias", "smape", "pinball", "huber",
                                       "poisson_deviance", "gamma_deviance", "tweedie_deviance"},
                           .quantile = 0.8,
                           .tweedie_power = 1.5,
                           .intervals = true});
  Simulate([&](const auto& units) { return Filled(empty, units); }, 14);
}

TEST_P(Coverage, Binary) {
  PopulateLabels();
  const Binary empty = *Binary::Create({.intervals = true});
  Simulate([&](const auto& units) { return Filled(empty, units); }, 16);
}

TEST_P(Coverage, Multiclass) {
  PopulateLabels();
  const Multiclass empty =
      *Multiclass::Create({.metrics = {"accuracy", "log_loss", "brier", "top_k_accuracy"},
                           .classes = {"0", "1", "2"},
                           .intervals = true});
  const auto of = [&](const std::vector<Unit>& units) {
    std::vector<ClassRow> rows;
    for (const Unit& unit : units) {
      rows.emplace_back(static_cast<int>(unit.truth), "", unit.weight).scores = {0.8 * (1 - unit.a),
                                                                                 0.8 * unit.a, 0.2};
    }
    return WithBatch(empty, rows);
  };
  Simulate(of, 4);
}

TEST_P(Coverage, PairedRegression) {
  PopulateNumbers();
  Simulate([&](const auto& units) { return Filled(PairedRegression(), units); }, 6);
}

TEST_P(Coverage, PairedBinary) {
  PopulateLabels();
  Simulate([&](const auto& units) { return Filled(PairedBinary(), units); }, 9);
}

TEST_P(Coverage, DifferencesOfTwoStates) {
  PopulateLabels();
  const Binary empty = *Binary::Create(
      {.metrics = {"precision", "accuracy", "f1", "log_loss", "roc_auc"}, .intervals = true});
  for (int trial = 0; trial < kTrials; ++trial) {
    const Binary a = Filled(empty, Sample());
    const auto comparison = Compare(a, Filled(empty, Sample()));
    for (const Comparison::Change& change : comparison->changes)
      Count(change.info.name, change.difference, 0);
  }
  Judge(5);
}

INSTANTIATE_TEST_SUITE_P(Intervals, Coverage, testing::Bool(), [](const auto& weighted) {
  return weighted.param ? "Weighted" : "Unweighted";
});

}  // namespace
}  // namespace tallymark::test
