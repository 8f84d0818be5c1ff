#ifndef TALLYMARK_TESTS_FUZZ_FUZZ_H_
#define TALLYMARK_TESTS_FUZZ_FUZZ_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "cli/flags.h"
#include "cli/format.h"

namespace tallymark::fuzz {

// The stack trace says which.
inline void Require(bool holds) {
  if (!holds) std::abort();
}

inline std::string_view Text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// The arguments are parted by spaces.
inline cli::Command ParseCommand(std::string_view line) {
  const std::vector<std::string> words =
      absl::StrSplit(std::string(line), absl::ByAnyChar(" \n"), absl::SkipEmpty());
  std::vector<const char*> arguments = {"tallymark"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  return cli::ParseFlags(static_cast<int>(arguments.size()), arguments.data());
}

template <class Shown>
void FormatEveryWay(const Shown& shown) {
  for (const char* format : {"table", "csv", "json"}) Require(!cli::Format(shown, format).empty());
}

}  // namespace tallymark::fuzz

#endif  // TALLYMARK_TESTS_FUZZ_FUZZ_H_
