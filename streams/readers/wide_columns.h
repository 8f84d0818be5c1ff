#ifndef TALLYMARK_READERS_WIDE_COLUMNS_H_
#define TALLYMARK_READERS_WIDE_COLUMNS_H_

// Which of a file's columns hold the numbers of a task's column that has several in a row.

#include <string>
#include <vector>

#include "readers/preview.h"
#include "readers/row_decoder.h"
#include "tallymark/files.h"

namespace tallymark::readers {

// What the user has said, besides the options of the task.
struct ColumnNaming {
  std::vector<std::string> names;      // for each of the task's columns; there may be commas in one
  std::string_view prediction_option;  // "pred" or "score"
  Preview previews_truth, previews_others;
  const FileHooks& hooks;
};

// The task, or its variant for several outputs if the columns or the options ask for that.
const TaskInfo& WithOutputs(const TaskInfo& task, const ColumnNaming& naming,
                            const NamedOptions& of_task);

// Fails if the name is a list of the file's columns, and not one column with commas in its name.
absl::Status CheckIsOneColumn(std::string_view option, const std::string& name,
                              const Preview& preview, std::string_view advice);

// Fills in the schema's values and arrays. Parts and classes that the options do not name are named
// after their columns.
absl::Status PlaceColumns(const TaskInfo& task, const ColumnNaming& naming, NamedOptions& of_task,
                          Schema& schema);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_WIDE_COLUMNS_H_
