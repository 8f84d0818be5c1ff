#include "support/random_rows.h"

#include <array>
#include <cmath>
#include <limits>

namespace tallymark::test {
namespace {

double Value(Spread spread, Random& random) {
  if (spread != Spread::kWide && spread != Spread::kExtreme) return 5 + 3 * random.Normal();
  const double sign = random.Sign();
  if (spread == Spread::kWide) return sign * random.Magnitude(-40, 40);
  if (random.Below(3) != 0) return sign * random.Magnitude(-1074, 1023);
  return sign *
         (random.Below(2) == 0 ? random.Magnitude(1022, 1023) : random.Magnitude(-1074, -1020));
}

double Probability(Spread spread, Random& random) {
  if (spread != Spread::kWide && spread != Spread::kExtreme) return random.Uniform();
  const double small = random.Magnitude(spread == Spread::kWide ? -60 : -1074, -1);
  return random.Below(2) == 0 ? small : 1 - small;
}

double Weight(Spread spread, Random& random) {
  if (spread == Spread::kOrdinary) return 1;
  if (spread == Spread::kWide) return random.Magnitude(-39, 48);
  if (spread == Spread::kExtreme) return random.Magnitude(-1074, 48);
  return random.Below(3) == 0 ? random.Between(1, 5) : 0.1 + random.Uniform();
}

double Special(Random& random) {
  using Limits = std::numeric_limits<double>;
  constexpr std::array kSpecials = {0.0,
                                    -0.0,
                                    1.0,
                                    -1.0,
                                    0.5,
                                    2.0,
                                    1e15,
                                    2e15,
                                    Limits::denorm_min(),
                                    -Limits::denorm_min(),
                                    Limits::infinity(),
                                    -Limits::infinity(),
                                    Limits::quiet_NaN()};
  return kSpecials[random.Below(kSpecials.size())];
}

}  // namespace

double Random::Normal() {
  double sum = -6;
  for (int i = 0; i < 12; ++i) sum += Uniform();
  return sum;
}

double Random::Magnitude(int lowest, int highest) {
  const double significand = 1 + static_cast<double>(engine_() >> 12) * 0x1p-52;
  return std::ldexp(significand, Between(lowest, highest));
}

std::vector<Row> RandomRows(const Settings& settings, Spread spread, size_t count, uint64_t seed) {
  Random random(seed);
  const auto label = [&] { return static_cast<double>(random.Below(2)); };
  std::vector<Row> rows(count);
  for (Row& row : rows) {
    row.truth = settings.task == Task::kRegression ? Value(spread, random) : label();
    if (settings.task == Task::kRegression) {
      row.prediction =
          random.Below(2) == 0 ? Value(spread, random) : row.truth * (0.9 + random.Uniform() / 10);
    } else if (settings.score_kind == ScoreKind::kProbability) {
      row.prediction = Probability(spread, random);
    } else {
      row.prediction = settings.score_kind == ScoreKind::kLabel ? label() : Value(spread, random);
    }
    row.weight = Weight(spread, random);
    for (double* field : {&row.truth, &row.prediction, &row.weight}) {
      if (spread == Spread::kDirty && random.Below(8) == 0) *field = Special(random);
    }
  }
  return rows;
}

std::vector<ClassRow> RandomClassRows(const Settings& settings, Spread spread, size_t count,
                                      uint64_t seed) {
  Random random(seed);
  const auto dirty = [&](double value) {
    return spread == Spread::kDirty && random.Below(16) == 0 ? Special(random) : value;
  };
  const size_t classes = settings.classes.empty() ? 5 : settings.classes.size();
  std::vector<ClassRow> rows(count);
  for (ClassRow& row : rows) {
    row.truth = std::to_string(random.Below(classes + (spread == Spread::kDirty ? 1 : 0)));
    row.prediction = std::to_string(random.Below(classes));
    row.weight = dirty(Weight(spread, random));
    row.scores.resize(settings.classes.size());
    for (double& score : row.scores) {
      score = dirty(settings.score_kind == ScoreKind::kProbability ? Probability(spread, random)
                                                                   : Value(spread, random));
    }
  }
  return rows;
}

std::vector<PairedRow> RandomPairedRows(const Settings& settings, Spread spread, size_t count,
                                        uint64_t seed) {
  const std::vector<Row> candidates = RandomRows(settings, spread, count, seed + 100);
  std::vector<PairedRow> rows;
  for (const Row& row : RandomRows(settings, spread, count, seed))
    rows.emplace_back(row.truth, row.prediction, candidates[rows.size()].prediction, row.weight);
  return rows;
}

Columns::Columns(std::span<const Row> rows) {
  for (const Row& row : rows) {
    truths.push_back(row.truth);
    predictions.push_back(row.prediction);
    weights.push_back(row.weight);
  }
}

}  // namespace tallymark::test
