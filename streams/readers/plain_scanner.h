#ifndef TALLYMARK_READERS_PLAIN_SCANNER_H_
#define TALLYMARK_READERS_PLAIN_SCANNER_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "readers/cells.h"
#include "readers/labels.h"

namespace tallymark::readers {

// Reads the plainest lines of a CSV file in one pass, several times as fast as a
// RecordReader and a RowDecoder do. It takes a line only if they would give the
// same row without a fault, and learn nothing from it. Thread-safe.
class PlainScanner {
 public:
  enum Role : uint8_t { kTruth, kPrediction, kWeight, kUnused };

  // By role; the weight is 1 without a column.
  using Values = std::array<double, kUnused>;

  struct Line {
    Values values;
    const char* end;  // past its line break
  };

  // There is a role for each cell. `labels` is null unless the truth is one. The
  // two readers must outlive this, and not change while it scans.
  PlainScanner(char separator, std::vector<Role> roles, const NumberReader& numbers,
               const LabelReader* labels)
      : separator_(separator), roles_(std::move(roles)), numbers_(&numbers), labels_(labels) {}

  // Reads lines from the start of `text`, which is empty or ends in LF, until one
  // is not plain or `lines` is full. Returns how many.
  size_t Scan(std::string_view text, std::span<Line> lines) const;

  // Whether a line, without its LF, is certain to be one record and not a blank one.
  bool IsOneRecord(std::string_view line) const;

 private:
  // These return the end of what they read, or null if it is not plain.
  const char* ScanLine(const char* at, const char* end, Values& values) const;
  const char* SkipCell(const char* at) const;

  char separator_;
  std::vector<Role> roles_;
  const NumberReader* numbers_;
  const LabelReader* labels_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_PLAIN_SCANNER_H_
