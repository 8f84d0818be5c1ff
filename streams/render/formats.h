#ifndef TALLYMARK_RENDER_FORMATS_H_
#define TALLYMARK_RENDER_FORMATS_H_

// What each of the three formats can write.

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "tallymark/render.h"
#include "tallymark/times.h"

namespace tallymark::render {

using namespace text;

// Figures in rows and columns, such as the points of a curve.
struct Sheet {
  using Cell = std::variant<std::optional<double>, std::string>;

  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows = {};
  std::vector<std::string> notes = {};
};
using Sheets = SectionOf<Sheet>;

struct Curves : LazyResultOf<Sheet> {
  std::string kind;
};

struct StreamedWindow : WindowReport {
  bool is_first;
};

struct ListedMetric {
  std::string_view task;
  MetricInfo info;
  bool is_default;
};

inline constexpr std::string_view kProvisionalWarning =
    "Labels may still come for what is marked provisional. The first to come are seldom a fair "
    "sample, so its figures may be far from their final values.";

// The cells as lines of text, in columns.
std::string Aligned(const std::vector<std::vector<std::string>>& grid);
std::string AsCsv(const Sheets& sheets);

// These name the options in each note as the front end does.
void RespellNotes(Comparison& comparison, const OptionSpelling& spelling);
void RespellNotes(Breakdown<Comparison>& compared, const OptionSpelling& spelling);

// A row for each metric, and for each figure of drift.
Sheets SheetsOf(const Breakdown<Comparison>& compared);

// Names the options in each note as the front end does, and puts slices and classes in the format's
// order.
void Prepare(Section& section, const RenderOptions& options);

absl::Status WriteTable(const LazyResult& result, TextSink sink);
absl::Status WriteCsv(const LazyResult& result, TextSink sink);
absl::Status WriteJson(const LazyResult& result, TextSink sink);

std::string AsTable(const StreamedWindow& update);
std::string AsCsv(const StreamedWindow& update);
std::string AsJson(const StreamedWindow& update);

std::string AsTable(const std::vector<ListedMetric>& list);
std::string AsCsv(const std::vector<ListedMetric>& list);
std::string AsJson(const std::vector<ListedMetric>& list);

absl::Status WriteTable(const Curves& curves, TextSink sink);
absl::Status WriteCsv(const Curves& curves, TextSink sink);
absl::Status WriteJson(const Curves& curves, TextSink sink);

std::string AsTable(const Breakdown<Comparison>& compared);
std::string AsCsv(const Breakdown<Comparison>& compared);
std::string AsJson(const Breakdown<Comparison>& compared);

}  // namespace tallymark::render

#endif  // TALLYMARK_RENDER_FORMATS_H_
