#include "rows.h"

#include <cmath>
#include <random>

namespace tallymark::bench {
namespace {

template <class Draw>
Rows Generate(Draw draw) {
  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> weight(0.5, 2);
  Rows rows;
  for (size_t row = 0; row < kRows; ++row) {
    const auto [truth, prediction] = draw(random);
    rows.truths.push_back(truth);
    rows.predictions.push_back(prediction);
    rows.weights.push_back(weight(random));
  }
  return rows;
}

}  // namespace

const Rows& RegressionRows() {
  static const Rows rows = Generate([](std::mt19937_64& random) {
    const double truth = std::lognormal_distribution<double>(3, 1)(random);
    return std::pair(truth, truth * std::lognormal_distribution<double>(0, 0.2)(random));
  });
  return rows;
}

const Rows& WideRows() {
  static const Rows rows = Generate([](std::mt19937_64& random) {
    const double truth = std::pow(10, std::uniform_real_distribution<double>(-300, 300)(random));
    return std::pair(truth, truth / 2);
  });
  return rows;
}

const Rows& BinaryRows() {
  static const Rows rows = Generate([](std::mt19937_64& random) {
    const double probability = 1 / (1 + std::exp(std::normal_distribution<double>(0, 2)(random)));
    return std::pair(std::bernoulli_distribution(probability)(random) ? 1.0 : 0.0, probability);
  });
  return rows;
}

}  // namespace tallymark::bench
