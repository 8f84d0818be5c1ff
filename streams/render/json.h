#ifndef TALLYMARK_RENDER_JSON_H_
#define TALLYMARK_RENDER_JSON_H_

// What the files that write JSON share.

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "tallymark/breakdown.h"
#include "tallymark/comparison.h"

namespace tallymark::render {

using Json = nlohmann::ordered_json;

inline Json Number(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? Json(*value) : Json();
}

// Null if the value has no interval.
Json IntervalJson(const MetricValue& value);
Json ComparisonJson(const Breakdown<Comparison>& compared);

// The text of a whole document, with its last line ended.
std::string JsonText(const Json& json);

}  // namespace tallymark::render

#endif  // TALLYMARK_RENDER_JSON_H_
