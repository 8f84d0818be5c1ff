#ifndef TALLYMARK_READERS_ROW_DECODER_H_
#define TALLYMARK_READERS_ROW_DECODER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "readers/cells.h"
#include "readers/record_reader.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"

namespace tallymark::readers {

// Which columns of a table hold what, and how they are spelled.
struct Schema {
  Settings settings;
  std::string truth;
  std::string prediction;
  std::optional<std::string> weight;
  std::optional<std::string> positive;
  DecimalMark decimal = DecimalMark::kUnknown;
};

struct Row {
  double truth = 0;
  double prediction = 0;
  double weight = 1;
};

// Why a record gives no row.
struct Fault {
  Rejection reason;
  std::string message;  // the column, the cause and the remedy
  // The file could be read in two ways, so skipping the row settles nothing.
  bool ambiguous = false;
};

// Turns the records of one file into rows.
class RowDecoder {
 public:
  explicit RowDecoder(const Schema& schema);

  // What to ask the RecordReader for.
  const std::vector<std::string>& columns() const { return columns_; }

  // Reads the cells. Whether their values are in range is for an accumulator to say.
  std::optional<Fault> Decode(const Record& record, Row& row);

  // The fault of a decoded row that an accumulator rejects.
  Fault Explain(Rejection reason, const Record& record, const Row& row) const;

  const LabelReader& labels() const { return labels_; }

 private:
  std::optional<Fault> Read(const Record& record, size_t column, bool is_label, double& value);
  Fault FaultIn(const Record& record, size_t column, Rejection reason,
                std::string_view complaint) const;

  Settings settings_;
  std::vector<std::string> columns_;
  NumberReader numbers_;
  LabelReader labels_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_ROW_DECODER_H_
