#include "cli/commands.h"
#include "cli/files.h"
#include "cli/format.h"
#include "tallymark/curves.h"

namespace tallymark::cli {
namespace {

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
  if (absl::IsInvalidArgument(curve.status()))
    return UsageError(internal::Cat("--class: ", internal::Message(curve.status())));
  TALLYMARK_RETURN_IF_ERROR(curve.status());
  for (const Point& point : curve->points) {
    std::vector<Sheet::Cell>& row = sheet.rows.emplace_back(CellsOf(point));
    if (!of_class.empty()) row.emplace(row.begin(), of_class);
  }
  if (curve->note.empty()) return absl::OkStatus();
  sheet.notes.push_back(
      of_class.empty() ? curve->note
                       : internal::Cat("class ", internal::Quoted(of_class), ": ", curve->note));
  return absl::OkStatus();
}

absl::StatusOr<Sheet> SheetOf(const CurveFlags& flags, const AnyAccumulator& accumulator) {
  const AccumulatorView view = accumulator.view();
  if (flags.kind == "calibration") {
    if (flags.of_class)
      return UsageError("--class is for roc and pr; calibration is of the top class");
    Sheet sheet = {{"low", "high", "weight", "mean_probability", "positive_rate"}};
    TALLYMARK_RETURN_IF_ERROR(Append(CalibrationCurve(view), "", sheet));
    return sheet;
  }
  const bool roc = flags.kind == "roc";
  Sheet sheet = {{"threshold", roc ? "fpr" : "recall", roc ? "tpr" : "precision"}};
  std::vector<std::string> classes = accumulator.settings().classes;
  if (!classes.empty()) sheet.columns.insert(sheet.columns.begin(), "class");
  if (classes.empty() || flags.of_class) classes = {flags.of_class.value_or("")};
  for (const std::string& name : classes) {
    TALLYMARK_RETURN_IF_ERROR(roc ? Append(RocCurve(view, name), name, sheet)
                                  : Append(PrecisionRecallCurve(view, name), name, sheet));
  }
  return sheet;
}

}  // namespace

absl::Status Run(const CurveFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(flags.file));
  TALLYMARK_ASSIGN_OR_RETURN(
      sheets, tally.Read([&](const AnyAccumulator& each) { return SheetOf(flags, each); }));
  return Print(Format(Curves{std::move(sheets), flags.kind}, flags.format));
}

}  // namespace tallymark::cli
