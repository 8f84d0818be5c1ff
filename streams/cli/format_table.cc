#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "cli/format.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

using internal::Cat;
using internal::Join;
using Grid = std::vector<std::vector<std::string>>;

std::string Aligned(const Grid& grid) {
  std::vector<size_t> widths;
  for (const auto& row : grid) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : grid) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - row[i].size() + 2, ' ');
    absl::StripTrailingAsciiWhitespace(&line);
    text += line + '\n';
  }
  return text;
}

// Six digits, but counts in full.
std::string Rounded(const std::optional<double>& value) {
  if (!value) return "-";
  if (*value == std::trunc(*value) && std::abs(*value) < 1e15)
    return absl::StrFormat("%.0f", *value);
  return absl::StrFormat("%.6g", *value);
}

std::string RowCounts(const Report& report) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : report.rejected.Nonzero())
    reasons.push_back(Cat(count, " ", reason));
  return Cat(internal::Counted(report.rows, "row"),
             reasons.empty() ? "" : "; rejected: ", Join(reasons));
}

}  // namespace

std::string AsTable(const Report& report) {
  Grid grid;
  for (const Report::Entry& entry : report.metrics)
    grid.push_back({Cat(entry.info.name), Rounded(entry.value), entry.note});
  return Cat(Name(report.task), ": ", RowCounts(report), "\n\n", Aligned(grid));
}

std::string AsTable(const std::vector<ListedMetric>& list) {
  Grid grid = {{"task", "name", "default", "aliases", "formula"}};
  for (const auto& [task, info, is_default] : list) {
    grid.push_back({Cat(Name(task)), Cat(info.name), is_default ? "yes" : "", Join(info.Aliases()),
                    Cat(info.formula)});
  }
  return Aligned(grid) +
         "\ny is the truth, p the prediction, SST = sum (y - mean y)^2, and N = TP+FP+FN+TN.\n";
}

}  // namespace tallymark::cli
