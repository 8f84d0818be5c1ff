#ifndef TALLYMARK_READERS_LABEL_FILE_H_
#define TALLYMARK_READERS_LABEL_FILE_H_

#include <optional>

#include "readers/input.h"
#include "tallymark/label_table.h"

namespace tallymark::readers {

// A LabelTable that takes the rows of files.
class LabelFile {
 public:
  explicit LabelFile(const Input& input);

  // Keeps a row of the file of labels.
  std::optional<Fault> Insert(const Row& row);
  // Fills in a prediction's truth, or says that there is none.
  std::optional<Fault> Label(Row& row);

  const JoinCounts& counts() const { return table_.counts(); }

 private:
  RowHalves halves_;
  LabelTable table_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LABEL_FILE_H_
