#ifndef TALLYMARK_READERS_DIALECT_H_
#define TALLYMARK_READERS_DIALECT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tallymark::readers {

// Whether a quote at the start of a CSV cell opens a quoted one.
enum class Quoting { kUnknown, kOn, kOff };

// What the user has said of how a file is written.
struct Dialect {
  std::optional<std::string> encoding = {};  // by a name that iconv knows; absent for UTF-8
  bool row_names = false;  // each CSV row starts with a cell that the header lacks
  bool has_header = true;
  Quoting quoting = Quoting::kUnknown;
};

enum class Holds { kText, kNumber, kTime, kScores };  // the last is an array or an object

// A column that is asked of a file.
struct Wanted {
  std::string name;
  Holds holds = Holds::kText;
};

inline constexpr size_t kMaxRecordBytes = size_t{16} << 20;
inline constexpr std::string_view kLineTooLong = "the line is longer than the limit of 16 MiB";

inline constexpr size_t kMaxColumns = 1'000'000;
inline constexpr std::string_view kTooManyColumns =
    "the line has more than the limit of 1,000,000 columns";

inline constexpr size_t kMaxJsonDepth = 1000;
inline constexpr std::string_view kTooDeep = "the line nests deeper than the limit of 1,000 levels";

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_DIALECT_H_
