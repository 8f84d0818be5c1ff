#ifndef TALLYMARK_RENDER_PAGE_CHART_H_
#define TALLYMARK_RENDER_PAGE_CHART_H_

// Line charts, as inline SVG.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "render/page/html.h"

namespace tallymark::render::page {

struct Axis {
  std::string title;
  double low, high;
  std::vector<std::pair<double, std::string>> ticks;

  // From round number to round number, around the two.
  static Axis Around(std::string title, double low, double high);
};

struct Point {
  double x, y;  // a y that is not finite leaves a gap
};

// From `low` to `high`, at x.
struct Whisker {
  double x, low, high;
};

struct Chart {
  std::string title;
  std::string caption;
  Axis x, y;
  std::vector<std::pair<std::string, std::vector<Point>>> lines = {};  // named for a legend
  std::vector<Point> guide = {};                                       // a dashed line
  std::vector<Whisker> whiskers = {};
  std::vector<Point> dots = {};
  std::optional<double> provisional_from = std::nullopt;  // the x from which it is shaded
};

// There are colours for this many lines.
inline constexpr size_t kMostLines = 8;

Html Draw(const Chart& chart);

}  // namespace tallymark::render::page

#endif  // TALLYMARK_RENDER_PAGE_CHART_H_
