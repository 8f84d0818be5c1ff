#ifndef TALLYMARK_SRC_MONITOR_HALVES_H_
#define TALLYMARK_SRC_MONITOR_HALVES_H_

// A truth and a prediction that come apart, and the row that they make.

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "monitor_backend.h"

namespace tallymark::internal {

inline Monitor::Backend::Truth ViewOf(const MonitorOptions::Truth& truth) {
  if (const double* number = std::get_if<double>(&truth)) return *number;
  return std::string_view(std::get<std::string>(truth));
}

inline std::string TruthText(const MonitorOptions::Truth& truth) {
  if (const double* number = std::get_if<double>(&truth)) return text::Cat(*number);
  return text::Quoted(std::get<std::string>(truth));
}

inline AnyRow Joined(Monitor::Backend::Truth truth, AnyRow prediction) {
  if (const double* number = std::get_if<double>(&truth)) {
    prediction.numbers.insert(prediction.numbers.begin(), *number);
  } else {
    prediction.texts.emplace(prediction.texts.begin(), std::get<std::string_view>(truth));
  }
  return prediction;
}

// Valid values, which stand in for the half of a row that has yet to come.
struct StandIns {
  explicit StandIns(const AnyAccumulator& like) {
    const Settings& settings = like.settings();
    const auto columns = RowColumns(settings);
    if (columns.front().NumbersIn(settings) == 0)
      truth = settings.classes.empty() ? std::string_view("?") : settings.classes.front();
    for (const ColumnInfo& column : std::span(columns).subspan(1)) {
      const size_t numbers = column.NumbersIn(settings);
      prediction.numbers.resize(prediction.numbers.size() + numbers);
      if (numbers == 0) prediction.texts.emplace_back("?");
    }
  }

  Monitor::Backend::Truth truth = 0.0;
  AnyRow prediction;
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_SRC_MONITOR_HALVES_H_
