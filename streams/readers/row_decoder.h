#ifndef TALLYMARK_READERS_ROW_DECODER_H_
#define TALLYMARK_READERS_ROW_DECODER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "readers/cells.h"
#include "readers/labels.h"
#include "readers/plain_scanner.h"
#include "readers/record_reader.h"
#include "readers/row.h"
#include "readers/time_format.h"
#include "tallymark/options.h"
#include "tallymark/rejection.h"
#include "tallymark/rows.h"

namespace tallymark::readers {

// Which columns of a table hold what, and how they are spelled.
struct Schema {
  Settings settings;
  std::optional<std::string> truth, prediction, weight, time, id;
  std::optional<std::string> rival;  // a second model's predictions
  std::vector<std::string> keys;
  // Whether each of settings.classes names a column of scores.
  bool has_class_scores = false;
  // Whether a row may carry only a truth, or only a prediction.
  bool halves = false;
  std::optional<std::string> positive;
  DecimalMark decimal = DecimalMark::kUnknown;
  absl::Duration time_unit = absl::Seconds(1);
  std::optional<TimeFormat> time_format;
};

// Turns the records of one file into rows.
class RowDecoder {
 public:
  explicit RowDecoder(const Schema& schema);

  // What to ask the RecordReader for.
  const std::vector<std::string>& columns() const { return columns_; }

  // Reads the cells. Whether their values are in range is for an accumulator to say.
  std::optional<Fault> Read(const Record& record, Row& row);

  // Absent unless a row is just a truth, a number and perhaps a weight. It refers to this.
  std::optional<PlainScanner> Scanner(const CsvLayout& layout) const;

  // The fault of a row that an accumulator rejects.
  Fault Explain(Rejection reason, const Record& record, const Row& row) const;

  // What may have been misread, now that the file has been seen.
  std::vector<std::string> Doubts(const RecordReader& reader) const;

  // What it has learnt of the file, for a reader that takes over in the middle.
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

 private:
  using Column = std::optional<size_t>;  // an index into columns_

  Column Want(const std::optional<std::string>& name);
  std::optional<Fault> ReadTimeOf(const Record& record, Row& row);
  std::optional<Fault> ReadClassName(const Record& record, size_t column, std::string& name);
  std::optional<Fault> ReadClasses(const Record& record, ClassRow& row);
  std::optional<Fault> ReadValue(const Record& record, size_t column, LabelReader* labels,
                                 double& value);
  Fault FaultIn(const Record& record, size_t column, Rejection reason,
                std::string_view complaint) const;

  Schema schema_;
  std::vector<std::string> columns_;  // the keys come first
  Column truth_, prediction_, rival_, weight_, time_, id_;
  size_t first_score_ = columns_.size();  // the classes' scores come last
  absl::Time earliest_ = absl::InfiniteFuture();
  absl::Time latest_ = absl::InfinitePast();
  std::optional<std::string> garbled_key_;    // the first that is not UTF-8
  absl::flat_hash_set<std::string> classes_;  // those seen, if no scores name them
  NumberReader numbers_;
  LabelReader true_labels_, predicted_labels_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_ROW_DECODER_H_
