#ifndef TALLYMARK_TESTS_FUZZ_FUZZ_H_
#define TALLYMARK_TESTS_FUZZ_FUZZ_H_

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "cli/commands.h"

namespace tallymark::fuzz {

// The stack trace says which.
inline void Require(bool holds) {
  if (!holds) std::abort();
}

inline std::string_view Text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// The arguments are parted by spaces.
inline std::optional<cli::Command> ParseCommand(std::string_view line) {
  const std::vector<std::string> words =
      absl::StrSplit(std::string(line), absl::ByAnyChar(" \n"), absl::SkipEmpty());
  std::vector<const char*> arguments = {"tallymark"};
  for (const std::string& word : words) arguments.push_back(word.c_str());
  const auto parsed = cli::ParseCommandLine(static_cast<int>(arguments.size()), arguments.data());
  const auto* command = std::get_if<cli::Command>(&parsed);
  return command != nullptr ? std::optional(*command) : std::nullopt;
}

inline void FormatEveryWay(const Result& result) {
  for (const Format format : {Format::kTable, Format::kCsv, Format::kJson})
    Require(!Render(result, {format, cli::FlagFor}).empty());
  for (const std::string& warning : Warnings(result)) Require(!warning.empty());
}

}  // namespace tallymark::fuzz

#endif  // TALLYMARK_TESTS_FUZZ_FUZZ_H_
