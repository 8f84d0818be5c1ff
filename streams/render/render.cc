#include "tallymark/render.h"

#include "render/formats.h"
#include "render/order.h"
#include "tallymark/curves.h"

namespace tallymark {
namespace render {
namespace {

template <class Shown>
std::string In(Format format, const Shown& shown) {
  if (format == Format::kJson) return AsJson(shown);
  return format == Format::kCsv ? AsCsv(shown) : AsTable(shown);
}

// Each section goes through prepare(section) on its way.
template <class Lazy, class Function>
absl::Status WriteIn(Format format, Lazy result, Function prepare, TextSink sink) {
  prepare(result.head.whole);
  result.for_each_window = [&, windows =
                                   std::move(result.for_each_window)](typename Lazy::Visit visit) {
    return windows([&](auto window) {
      prepare(window);
      return visit(std::move(window));
    });
  };
  if (format == Format::kJson) return WriteJson(result, sink);
  return format == Format::kCsv ? WriteCsv(result, sink) : WriteTable(result, sink);
}

auto AppendingTo(std::string& text) {
  return [&text](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  };
}

void RespellIn(std::string& note, const OptionSpelling& spelling) {
  if (!note.empty()) note = Respell(note, spelling);
}

void RespellIn(Report& report, const OptionSpelling& spelling) {
  for (Report::Entry& entry : report.metrics) RespellIn(entry.note, spelling);
  for (Report::Output& output : report.outputs) {
    for (Report::Entry& entry : output.metrics) RespellIn(entry.note, spelling);
  }
}

void RespellIn(Comparison& comparison, const OptionSpelling& spelling) {
  for (Comparison::Change& change : comparison.changes) RespellIn(change.difference.note, spelling);
  for (auto& [name, change] : comparison.of_outputs) RespellIn(change.difference.note, spelling);
  for (Comparison::Drift& drift : comparison.drift) {
    for (MetricValue* figure : {&drift.psi, &drift.ks}) RespellIn(figure->note, spelling);
  }
  for (std::string& note : comparison.notes) RespellIn(note, spelling);
}

template <class T>
void RespellIn(Breakdown<T>& parts, const OptionSpelling& spelling) {
  RespellIn(parts.total, spelling);
  for (auto& [key, slice] : parts.slices) RespellIn(slice, spelling);
  if (parts.overflow) RespellIn(*parts.overflow, spelling);
}

std::vector<Sheet::Cell> CellsOf(const RocPoint& p) { return {p.threshold, p.fpr, p.tpr}; }

std::vector<Sheet::Cell> CellsOf(const PrecisionRecallPoint& p) {
  return {p.threshold, p.recall, p.precision};
}

std::vector<Sheet::Cell> CellsOf(const CalibrationPoint& p) {
  return {p.low, p.high, p.weight, p.mean_probability, p.positive_rate};
}

template <class Point>
absl::Status Append(const absl::StatusOr<Curve<Point>>& curve, const std::string& of_class,
                    Sheet& sheet) {
  if (absl::IsInvalidArgument(curve.status())) return InContext("`of_class`", curve.status());
  TALLYMARK_RETURN_IF_ERROR(curve.status());
  for (const Point& point : curve->points) {
    std::vector<Sheet::Cell>& row = sheet.rows.emplace_back(CellsOf(point));
    if (!of_class.empty()) row.emplace(row.begin(), of_class);
  }
  if (curve->note.empty()) return absl::OkStatus();
  sheet.notes.push_back(of_class.empty() ? curve->note
                                         : Cat("class ", Quoted(of_class), ": ", curve->note));
  return absl::OkStatus();
}

absl::StatusOr<Sheet> SheetOf(std::string_view kind, const std::optional<std::string>& of_class,
                              const AnyAccumulator& accumulator, Format format) {
  if (kind == "calibration") {
    if (of_class)
      return absl::InvalidArgumentError(
          "`of_class` is for roc and pr; calibration is of the top class");
    Sheet sheet = {{"low", "high", "weight", "mean_probability", "positive_rate"}};
    TALLYMARK_RETURN_IF_ERROR(Append(CalibrationCurve(accumulator), "", sheet));
    return sheet;
  }
  const bool roc = kind == "roc";
  Sheet sheet = {{"threshold", roc ? "fpr" : "recall", roc ? "tpr" : "precision"}};
  std::vector<std::string> classes = NamesOfCurves(accumulator);
  if (format != Format::kJson) SortNaturally(classes);
  if (!classes.empty()) sheet.columns.insert(sheet.columns.begin(), "class");
  if (classes.empty() || of_class) classes = {of_class.value_or("")};
  for (const std::string& name : classes) {
    TALLYMARK_RETURN_IF_ERROR(roc ? Append(RocCurve(accumulator, name), name, sheet)
                                  : Append(PrecisionRecallCurve(accumulator, name), name, sheet));
  }
  return sheet;
}

Sheet SheetOf(const Comparison& comparison) {
  Sheet sheet = {{"metric", "a", "b", "difference"}, {}, comparison.notes};
  if (comparison.confidence) sheet.columns.insert(sheet.columns.end(), {"ci_lower", "ci_upper"});
  sheet.columns.emplace_back("note");
  const auto add = [&](std::string name, std::optional<double> a, std::optional<double> b,
                       const MetricValue& change) {
    std::vector<Sheet::Cell>& row = sheet.rows.emplace_back();
    row = {std::move(name), a, b, change.value};
    if (change.interval) row.insert(row.end(), {change.interval->lower, change.interval->upper});
    row.resize(sheet.columns.size());
    row.back() = change.note;
  };
  const auto rows_a = static_cast<double>(comparison.rows_a);
  const auto rows_b = static_cast<double>(comparison.rows_b);
  add("rows", rows_a, rows_b, {rows_b - rows_a});
  comparison.ForEachChange([&](std::string_view name, const Comparison::Change& change) {
    add(std::string(name), change.a, change.b, change.difference);
  });
  std::vector<Comparison::Drift> drifts = comparison.drift;
  SortNaturally(drifts, [](const Comparison::Drift& drift) { return std::span(&drift.of, 1); });
  for (const Comparison::Drift& drift : drifts) {
    add("psi of " + drift.of, {}, {}, drift.psi);
    add("ks of " + drift.of, {}, {}, drift.ks);
  }
  return sheet;
}

}  // namespace

void RespellNotes(Comparison& comparison, const OptionSpelling& spelling) {
  RespellIn(comparison, spelling);
}

void RespellNotes(Breakdown<Comparison>& compared, const OptionSpelling& spelling) {
  RespellIn(compared, spelling);
}

Sheets SheetsOf(const Breakdown<Comparison>& compared) {
  Breakdown<Sheet> sheets = {SheetOf(compared.total), compared.keys};
  for (const auto& [key, slice] : compared.slices) sheets.slices.emplace_back(key, SheetOf(slice));
  SortNaturally(sheets);
  return {std::move(sheets)};
}

void Prepare(Section& section, const RenderOptions& options) {
  RespellIn(section.reports, options.spelling);
  if (options.format == Format::kJson) return;
  SortNaturally(section.reports);
  // No other part has its classes shown.
  if (std::optional<ClassTable>& classes = section.reports.total.classes;
      classes && !section.period)
    SortNaturally(*classes);
}

}  // namespace render

absl::Status RenderTo(TextSink sink, LazyResult result, const RenderOptions& options) {
  const auto prepare = [&](Section& section) { render::Prepare(section, options); };
  return render::WriteIn(options.format, std::move(result), prepare, sink);
}

std::string Render(Result result, const RenderOptions& options) {
  std::vector<Section> windows;
  if (result.windows) windows.swap(*result.windows);
  const auto for_each = [&](LazyResult::Visit visit) {
    for (Section& window : windows) TALLYMARK_RETURN_IF_ERROR(visit(std::move(window)));
    return absl::OkStatus();
  };
  std::string text;
  RenderTo(render::AppendingTo(text), {std::move(result), for_each}, options).IgnoreError();
  return text;
}

std::string Render(Report report, const RenderOptions& options) {
  return Render(Result{{{std::move(report)}}}, options);
}

std::string Render(Breakdown<Comparison> compared, const RenderOptions& options) {
  render::RespellIn(compared, options.spelling);
  return render::In(options.format, compared);
}

std::string Render(WindowReport window, bool is_first, const RenderOptions& options) {
  render::Prepare(window.window, options);
  return render::In(options.format, render::StreamedWindow{std::move(window), is_first});
}

absl::StatusOr<std::string> RenderCurves(const Tally& tally, std::string_view kind,
                                         const std::optional<std::string>& of_class,
                                         const RenderOptions& options) {
  std::string text;
  TALLYMARK_RETURN_IF_ERROR(
      RenderCurvesTo(render::AppendingTo(text), tally, kind, of_class, options));
  return text;
}

absl::Status RenderCurvesTo(TextSink sink, const Tally& tally, std::string_view kind,
                            const std::optional<std::string>& of_class,
                            const RenderOptions& options) {
  if (kind != "roc" && kind != "pr" && kind != "calibration") {
    return absl::InvalidArgumentError(
        text::Cat("`kind` must be one of roc, pr, calibration, but is ", text::Quoted(kind)));
  }
  TALLYMARK_ASSIGN_OR_RETURN(sheets, tally.ReadLazily([&](const AnyAccumulator& each) {
    return render::SheetOf(kind, of_class, each, options.format);
  }));
  const auto prepare = [&](render::Sheets& section) {
    if (options.format != Format::kJson) render::SortNaturally(section.reports);
  };
  return render::WriteIn(options.format, render::Curves{std::move(sheets), std::string(kind)},
                         prepare, sink);
}

std::string RenderMetrics(std::span<const TaskInfo* const> tasks, Format format) {
  std::vector<render::ListedMetric> list;
  for (const TaskInfo* task : tasks) {
    for (size_t place = 0; const MetricInfo& info : task->metrics.infos)
      list.push_back({task->Predicts(), info, place++ < task->metrics.defaults});
  }
  return render::In(format, list);
}

}  // namespace tallymark
