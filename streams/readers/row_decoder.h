#ifndef TALLYMARK_READERS_ROW_DECODER_H_
#define TALLYMARK_READERS_ROW_DECODER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/time/time.h"
#include "readers/cells.h"
#include "readers/labels.h"
#include "readers/missing.h"
#include "readers/named_scores.h"
#include "readers/record_reader.h"
#include "readers/time_reader.h"
#include "tallymark/event.h"
#include "tallymark/truth.h"

namespace tallymark::readers {

// The views are good until the next record. A row with a fault still has its time and key, if they
// could be read.
struct Row {
  AnyRow values;  // a value that the file does not give is filled in with a valid one
  bool has_truth = true;
  bool has_prediction = true;
  int64_t time = Events::kNoTime;
  std::string id;  // as CanonicalId gives it
  std::vector<std::string_view> key;
  // Where a row is one item of a query, that query's id, or the empty text. If the record could not
  // be cut into cells, it is only a guess.
  std::string query;
  bool is_unreadable = false;

  Place place() const;
};

// Why a record gives no row.
struct Fault {
  Rejection reason;
  std::string message;  // the column, the cause and the remedy
  // It affects the whole file, so it stops the run even if bad rows are skipped.
  bool fatal = false;
};

// Which columns of a table hold what, and how they are spelled.
struct Schema {
  // A column whose cells hold several of a row's values, as arrays or as objects.
  struct Array {
    std::string name;
    std::vector<size_t> places;  // for each of those values, that of its entry
    // The options that name the column, and its entries.
    std::string_view option, parts_option;
    size_t first_value = 0;
    std::vector<std::string> names = {};  // of the entries, sorted
    std::vector<size_t> name_places = {};
  };

  // The file's column, if it has one, for each value of a row, from the truth on.
  std::vector<std::optional<std::string>> values;
  size_t truths = 1;  // how many of those values are the truth's
  std::vector<Array> arrays;
  std::optional<std::string> weight, time, id;
  // With this, a record is one item of a query, and each of its lists has one number.
  std::optional<std::string> query;
  std::vector<std::string> keys;
  // Whether a row may carry only a truth, or only a prediction.
  bool halves = false;
  std::optional<std::string> positive;
  DecimalMark decimal = DecimalMark::kUnknown;
  MissingValues missing;
  TimeSpelling times;

  // Gives the next values to an array whose entries have these names.
  void AddArray(Array array, std::vector<std::string> names);

  // That of a file which has only the truths and the ids.
  Schema OfLabels() const;
  // That of a file whose truths are in another.
  Schema WithoutTruths() const;
  // That of the text which a Converter makes of a file with typed columns.
  Schema OfConverted() const;
};

// Turns the records of one file into rows that `like` accepts.
class RowDecoder {
 public:
  using Column = std::optional<size_t>;  // an index into columns(), or after them into the arrays

  // One value of a row.
  struct Value {
    ColumnType type;
    Column column;
    size_t place;  // among the row's numbers, or its texts, while each list has one item
    bool is_truth;
    bool is_list = false;  // whether its cell is an array of any length
  };

  RowDecoder(const Schema& schema, AnyAccumulator like);

  // What to ask the RecordReader for.
  const std::vector<Wanted>& columns() const { return columns_; }

  std::optional<Fault> Read(const Record& record, Row& row);

  // What may have been misread, now that the file has been seen.
  std::vector<std::string> Warnings(const RecordReader& reader) const;

  // What it has learnt of the file, for a reader that takes over in the middle.
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

 private:
  friend class PlainScanner;

  struct ArrayColumn {
    size_t column;
    NamedScores objects = {};
  };

  Column Want(const std::optional<std::string>& name, Holds holds);
  std::string NameOf(size_t column) const;
  // These four are in row_decoder_arrays.cc.
  std::optional<Fault> Spread(const Record& record, size_t index);
  bool SpreadNames(const Schema::Array& array, size_t start);
  std::optional<Fault> ReadLists(const Record& record, Row& row);
  std::optional<Fault> ReadList(const Record& record, const Value& value,
                                std::vector<double>& numbers);
  std::optional<Fault> ReadCells(const Record& record, Row& row);
  bool IsMissing(ColumnType type, std::string_view cell) const;
  void ReadQuery(const Record& record, Row& row) const;
  std::optional<Fault> ReadTimeOf(const Record& record, Row& row);
  std::optional<Fault> FindMissing(const Record& record, const Row& row, bool is_ignored) const;
  std::optional<Fault> ReadClassName(const Record& record, size_t column, std::string& name);
  std::optional<Fault> ReadNumber(const Record& record, size_t column, LabelReader* labels,
                                  double& value);
  Fault Explain(Rejection reason, const Record& record, const Row& row) const;
  Fault FaultIn(const Record& record, size_t column, Rejection reason,
                std::string_view complaint) const;

  Schema schema_;
  AnyAccumulator like_;
  std::vector<Wanted> columns_;  // the keys come first
  std::vector<Value> values_;
  AnyRow blank_;  // valid values, of weight 1
  Column weight_, time_, id_;
  size_t predictions_ = 0;  // how many values the column after the truth has
  std::vector<ArrayColumn> arrays_;
  bool has_lists_ = false;
  Column query_;
  Record spread_;  // a record, with the entries of its arrays as further cells
  std::vector<std::string_view> entries_;
  std::vector<std::vector<double>> lists_;    // for each value
  std::optional<std::string> garbled_key_;    // the first that is not UTF-8
  absl::flat_hash_set<std::string> classes_;  // those seen, if no scores name them
  NumberReader numbers_;
  TimeReader times_;
  LabelReader true_labels_, predicted_labels_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_ROW_DECODER_H_
