#ifndef TALLYMARK_READERS_LIMITS_H_
#define TALLYMARK_READERS_LIMITS_H_

// What a table may hold, which bounds the memory that reading it can take.

#include <cstddef>
#include <string_view>

namespace tallymark::readers {

inline constexpr size_t kMaxRecordBytes = size_t{16} << 20;
inline constexpr std::string_view kLineTooLong = "the line is longer than the limit of 16 MiB";

inline constexpr size_t kMaxColumns = 1'000'000;
inline constexpr std::string_view kTooManyColumns =
    "the line has more than the limit of 1,000,000 columns";

inline constexpr size_t kMaxJsonDepth = 1000;
inline constexpr std::string_view kTooDeep = "the line nests deeper than the limit of 1,000 levels";

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_LIMITS_H_
