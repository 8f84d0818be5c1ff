#ifndef TALLYMARK_RENDER_H_
#define TALLYMARK_RENDER_H_

// Results as text: a table for people, JSON or CSV for programs, and an HTML page. Link
// tallymark::render.
//
//   std::cout << tallymark::Render(*tally.Compute(), {.format = tallymark::Format::kJson});
//
// A user's text, such as a slice's key, is escaped as each format needs, and different keys never
// come out alike. All formats but JSON put slices and classes in natural order, with 2 before 10.
// The command prints through these functions, so docs/evaluate/command-line.md describes the
// formats.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tallymark/monitor.h"
#include "tallymark/tally.h"

namespace tallymark {

enum class Format { kTable, kCsv, kJson };

struct RenderOptions {
  Format format = Format::kTable;
  // How notes name options, as errors.h describes.
  OptionSpelling spelling = nullptr;
};

std::string Render(Result result, const RenderOptions& options = {});

// Takes the next piece of some text. A failure ends the writing.
using TextSink = absl::FunctionRef<absl::Status(std::string_view)>;

// Writes the same text as it is made, window by window. It fails only as the sink does.
absl::Status RenderTo(TextSink sink, LazyResult result, const RenderOptions& options = {});

// The report of one accumulator.
std::string Render(Report report, const RenderOptions& options = {});
std::string Render(Breakdown<Comparison> compared, const RenderOptions& options = {});

// One window of a stream, as a line of JSON or a line for each slice. CSV has its header only
// before the first window.
std::string Render(WindowReport window, bool is_first, const RenderOptions& options = {});

// The points of a curve, for all rows and for each slice and window. The kind is "roc", "pr" or
// "calibration". For a multiclass task, it gives that class against the rest, or else each class.
// It fails as the functions of curves.h do, and with kInvalidArgument for another kind.
absl::StatusOr<std::string> RenderCurves(const Tally& tally, std::string_view kind,
                                         const std::optional<std::string>& of_class = std::nullopt,
                                         const RenderOptions& options = {});
// The same, window by window. Any failure but the sink's comes before the first piece.
absl::Status RenderCurvesTo(TextSink sink, const Tally& tally, std::string_view kind,
                            const std::optional<std::string>& of_class = std::nullopt,
                            const RenderOptions& options = {});

// A list of these tasks' metrics, with their aliases and formulas.
std::string RenderMetrics(std::span<const TaskInfo* const> tasks, Format format = Format::kTable);

struct PageOptions {
  // Each of these has a default, which its declaration gives.
  std::optional<std::string> title = std::nullopt;
  std::optional<std::string> rank_by = std::nullopt;  // the metric that finds the worst slices
  std::optional<uint64_t> min_rows = std::nullopt;    // of a slice that is ranked
  OptionSpelling spelling = nullptr;

  // The declarations of these options, and the options from their values by name.
  static OptionList Declared();
  static absl::StatusOr<PageOptions> From(const NamedOptions& options);
};

// One HTML page that loads nothing and runs no script. Fails with kInvalidArgument if `rank_by`
// cannot rank slices, and otherwise only as Tally::Compute does.
absl::StatusOr<std::string> RenderPage(const Tally& tally, const PageOptions& options = {});
absl::StatusOr<std::string> RenderPage(const History& history, const PageOptions& options = {});
// The same for a result in hand. `rows` is the accumulator of its total, without which the page has
// no curves or thresholds.
absl::StatusOr<std::string> RenderPage(Result result, const AnyAccumulator* rows,
                                       const PageOptions& options = {});

}  // namespace tallymark

#endif  // TALLYMARK_RENDER_H_
