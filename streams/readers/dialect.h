#ifndef TALLYMARK_READERS_DIALECT_H_
#define TALLYMARK_READERS_DIALECT_H_

#include <optional>
#include <string>

namespace tallymark::readers {

// What the user has said of how a file is written.
struct Dialect {
  std::optional<std::string> encoding;  // by a name that iconv knows; absent for UTF-8
  bool row_names = false;               // each CSV row starts with a cell that the header lacks
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_DIALECT_H_
