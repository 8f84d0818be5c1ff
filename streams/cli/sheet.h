#ifndef TALLYMARK_CLI_SHEET_H_
#define TALLYMARK_CLI_SHEET_H_

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dynamic/result.h"
#include "tallymark/comparison.h"

namespace tallymark::cli {

// Figures in rows and columns, such as the points of a curve.
struct Sheet {
  using Cell = std::variant<std::optional<double>, std::string>;

  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows = {};
  std::vector<std::string> notes = {};
};

using Sheets = ResultOf<Sheet>;

struct Curves : Sheets {
  std::string kind;
};

// A row for each metric, and for each figure of drift.
Sheets SheetsOf(const Breakdown<Comparison>& compared);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_SHEET_H_
