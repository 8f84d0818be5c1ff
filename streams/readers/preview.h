#ifndef TALLYMARK_READERS_PREVIEW_H_
#define TALLYMARK_READERS_PREVIEW_H_

#include <optional>
#include <string>
#include <vector>

#include "readers/dialect.h"

namespace tallymark::readers {

// Looks at the start of a file before it is read, where the options alone leave open what its
// columns are.
struct Preview {
  std::optional<std::string> path;
  Dialect dialect;
  std::vector<std::string> converter;

  struct Column {
    bool exists;
    std::vector<std::string> first_cells = {};
  };

  // It is absent if the input cannot be looked at without being used up. It waits for the first
  // bytes of standard input.
  std::optional<Column> Of(const std::string& name) const;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_PREVIEW_H_
