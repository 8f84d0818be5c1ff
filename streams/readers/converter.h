#ifndef TALLYMARK_READERS_CONVERTER_H_
#define TALLYMARK_READERS_CONVERTER_H_

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "readers/dialect.h"

namespace tallymark::readers {

// Whether the path names a Parquet file, whatever its ending.
bool IsParquet(const std::string& path);

// Another program, which writes some columns of a Parquet file as text.
//
// Its last arguments are the path, and then "text:NAME", "number:NAME", "time:NAME" or
// "scores:NAME" for each column. It writes CSV without a header: those columns, and one more that
// is never empty. Spaces within quotes count. If it fails, it says why on standard error.
class Converter {
 public:
  // `output` becomes a descriptor of what it writes, which the caller closes.
  static absl::StatusOr<std::unique_ptr<Converter>> Start(std::vector<std::string> command,
                                                          const std::string& path,
                                                          std::span<const Wanted> columns,
                                                          int& output);

  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  // Stops it, if it still runs.
  ~Converter();

  // For the end of its output. Fails unless it has written all rows.
  absl::Status Finish();

 private:
  Converter() = default;

  pid_t process_ = 0;
  FILE* errors_ = std::tmpfile();
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_CONVERTER_H_
