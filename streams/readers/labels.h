#ifndef TALLYMARK_READERS_LABELS_H_
#define TALLYMARK_READERS_LABELS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "tallymark/encoding.h"

namespace tallymark::readers {

// The class that a cell names. Among `known` classes, which are sorted, case may
// differ. With none known, any name is one; 2.0 is then the class 2. Fails as
// NumberReader::Read does.
absl::StatusOr<std::string> ReadClass(std::string_view cell, const std::vector<std::string>& known);

// Reads one column's binary labels as 1 or 0.
class LabelReader {
 public:
  // Without `positive`, labels are 0/1, -1/1, true/false or yes/no. With it,
  // every other label is negative, but for a fraction, which is surely a score.
  explicit LabelReader(const std::optional<std::string>& positive);

  // Fails as NumberReader::Read does.
  absl::StatusOr<double> Read(std::string_view cell);

  // Whether Read would take "0" and "1" as those numbers, and learn nothing.
  bool KnowsDigits() const { return !positive_ && negative_numbers_ == 1; }

  // What Read would give for a cell that it has met before, and so would learn nothing from.
  std::optional<double> Known(std::string_view cell) const;

  // Why the labels read as negative deserve a look, if they do.
  std::optional<std::string> Warning() const;

  // What it has learnt of the file.
  void Encode(Encoder& out) const { out.Unsigned(negative_numbers_); }
  void Decode(Decoder& in) { negative_numbers_ = in.Unsigned(); }

 private:
  absl::StatusOr<double> ReadNew(std::string_view cell);
  absl::StatusOr<double> ReadNamed(std::string_view cell, std::optional<double> number);

  std::optional<std::string> positive_;
  std::optional<double> positive_number_;
  uint64_t negative_numbers_ = 0;  // 1 once 0 has been a label, 2 once -1 has
  bool seen_positive_ = false;
  std::vector<std::string> negatives_;  // the first few
  absl::flat_hash_map<std::string, double> known_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LABELS_H_
