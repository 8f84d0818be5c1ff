#ifndef TALLYMARK_READERS_PLAIN_SCANNER_H_
#define TALLYMARK_READERS_PLAIN_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "readers/row_decoder.h"
#include "tallymark/internal/value_set.h"

namespace tallymark::readers {

// Reads the plain lines of a CSV file in one pass, several times as fast as a RecordReader and a
// RowDecoder do. It takes a line only if they would give the same row without a fault, and learn
// nothing from it. Thread-safe.
class PlainScanner {
 public:
  // There is none if rows are joined by id, if scores come as arrays, or if one column serves
  // twice. The decoder and the layout's header must outlive it, and must not change while it scans.
  static std::optional<PlainScanner> For(const RowDecoder& decoder, const CsvLayout& layout);

  // A row for Scan to fill in.
  Row BlankRow() const;

  // Reads the line at `at`, in a text that ends in LF at `end`. Returns where the next line starts,
  // or null if this one is not plain.
  const char* Scan(const char* at, const char* end, Row& row) const;

  // Whether the line at the start of such a text is certain to be one record, and not a blank one.
  bool IsOneRecord(std::string_view text) const;

 private:
  enum class Kind : uint8_t {
    kUnused,
    kNumber,
    kWeight,
    kTrueLabel,
    kPredictedLabel,
    kClass,
    kCluster,
    kKey,
    kQuery,
    kTime
  };
  struct Cell {
    Kind kind = Kind::kUnused;
    size_t place = 0;                // among the row's numbers, texts or keys
    std::string_view heading = {};   // its name in the header
    internal::ValueSet values = {};  // of a number; all bits pass by default
  };

  PlainScanner(const RowDecoder& decoder, const CsvLayout& layout)
      : decoder_(&decoder),
        separator_(layout.separator),
        has_quoting_(layout.has_quoting),
        keeps_spaces_(layout.keeps_spaces) {}

  // These return the end of what they read, or null if it is not plain.
  const char* SkipCell(const char* at) const;
  const char* ScanNumber(const char* at, const char* end, double& number) const;
  const char* ScanText(const Cell& cell, const char* at, Row& row) const;
  bool ReadClassName(std::string_view text, std::string& name) const;
  bool Passes(const AnyRow& values) const;

  const RowDecoder* decoder_;
  char separator_;
  bool has_quoting_;
  bool keeps_spaces_;
  std::vector<Cell> cells_;
  bool checks_rows_ = true;  // whether a row needs a check beyond those of its cells
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_PLAIN_SCANNER_H_
