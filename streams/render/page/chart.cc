#include "render/page/chart.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "render/formats.h"

namespace tallymark::render::page {
namespace {

// The plot's place in the picture, which is scaled to fit its column.
constexpr double kWidth = 340, kHeight = 250;
constexpr double kLeft = 58, kRight = 326, kTop = 10, kBottom = 210;

std::string Pixels(double value) { return absl::StrFormat("%.1f", value); }

class Plot {
 public:
  explicit Plot(const Chart& chart) : chart_(chart) {}

  double X(double x) const { return kLeft + (kRight - kLeft) * Share(x, chart_.x); }
  double Y(double y) const { return kBottom - (kBottom - kTop) * Share(y, chart_.y); }

  // Without the points that would not show.
  Html Path(const std::string& css_class, const std::vector<Point>& points) const {
    std::string path;
    bool pen_down = false;
    Point last = {};
    for (const Point& point : points) {
      if (!std::isfinite(point.y)) {
        pen_down = false;
        continue;
      }
      const Point at = {X(point.x), Y(point.y)};
      if (pen_down && std::hypot(at.x - last.x, at.y - last.y) < 0.5) continue;
      path += Cat(std::exchange(pen_down, true) ? "L" : "M", Pixels(at.x), " ", Pixels(at.y),
                  path.empty() ? "h0" : "");
      last = at;
    }
    return path.empty() ? Html() : Html::Element("path", {{"class", css_class}, {"d", path}});
  }

  // It has a margin, so that it shows behind the last point alone.
  Html Shade(double from) const {
    constexpr double kMargin = 5;
    const double left = X(from) - kMargin;
    return Html::Element("rect", {{"class", "provisional"},
                                  {"x", Pixels(left)},
                                  {"y", Pixels(kTop)},
                                  {"width", Pixels(kRight + kMargin - left)},
                                  {"height", Pixels(kBottom - kTop)}});
  }

  Html Axes() const {
    Html html;
    for (const auto& [y, label] : chart_.y.ticks) {
      html += Path("grid", {{chart_.x.low, y}, {chart_.x.high, y}});
      html += Label(label, kLeft - 6, Y(y) + 4, "end");
    }
    for (const auto& [x, label] : chart_.x.ticks) {
      html += Path("grid", {{x, chart_.y.low}, {x, chart_.y.high}});
      html += Label(label, X(x), kBottom + 16,
                    label.size() > 5 && X(x) > kRight - 30 ? "end" : "middle");
    }
    return html + Label(chart_.x.title, (kLeft + kRight) / 2, kHeight - 6, "middle") +
           Html::Element("g", {{"transform", "rotate(-90)"}},
                         Label(chart_.y.title, -(kTop + kBottom) / 2, 12, "middle"));
  }

 private:
  // In halves, so that no range overflows.
  static double Share(double value, const Axis& axis) {
    const double range = axis.high / 2 - axis.low / 2;
    return range > 0 ? std::clamp((value / 2 - axis.low / 2) / range, 0.0, 1.0) : 0.5;
  }

  static Html Label(const std::string& text, double x, double y, const char* anchor) {
    return Html::Element("text", {{"x", Pixels(x)}, {"y", Pixels(y)}, {"text-anchor", anchor}},
                         text);
  }

  const Chart& chart_;
};

}  // namespace

Axis Axis::Around(std::string title, double low, double high) {
  // Labels have too few digits to tell closer values apart.
  const double least = std::max(std::abs(low), std::abs(high)) / 1000;
  const double rough = std::max(high / 5 - low / 5, least > 0 ? least : 0.2);
  const double unit = std::pow(10, std::floor(std::log10(rough)));
  const double step = unit * (rough > 5.001 * unit   ? 10
                              : rough > 2.001 * unit ? 5
                              : rough > 1.001 * unit ? 2
                                                     : 1);
  const double first = std::floor(low / step);
  const double count = std::max(1.0, std::ceil(high / step) - first);
  Axis axis = {std::move(title), first * step, (first + count) * step, {}};
  if (!std::isfinite(axis.low) || !std::isfinite(axis.high)) return {axis.title, low, high, {}};
  for (int i = 0; i <= count; ++i)
    axis.ticks.emplace_back((first + i) * step, absl::StrFormat("%.5g", (first + i) * step));
  return axis;
}

Html Draw(const Chart& chart) {
  const Plot plot(chart);
  Html drawing = chart.provisional_from ? plot.Shade(*chart.provisional_from) : Html();
  drawing += plot.Axes() + plot.Path("guide", chart.guide);
  for (const auto& [x, low, high] : chart.whiskers)
    drawing += plot.Path("whisker", {{x, low}, {x, high}});
  Html legend;
  for (size_t i = 0; const auto& [name, points] : chart.lines) {
    const std::string colour = Cat("c", i++);
    drawing += plot.Path("line " + colour, points);
    if (!name.empty()) legend += Tag("span", Html::Element("i", {{"class", colour}}) + name);
  }
  for (const auto& [x, y] : chart.dots) {
    drawing +=
        Html::Element("circle", {{"cx", Pixels(plot.X(x))}, {"cy", Pixels(plot.Y(y))}, {"r", "3"}});
  }
  return Tag("figure", Tag("h3", chart.title) +
                           Html::Element("svg",
                                         {{"viewBox", Cat("0 0 ", kWidth, " ", kHeight)},
                                          {"role", "img"},
                                          {"aria-label", chart.title}},
                                         drawing) +
                           (legend.empty() ? legend : Tag("div", "legend", legend)) +
                           Tag("figcaption", chart.caption));
}

}  // namespace tallymark::render::page
