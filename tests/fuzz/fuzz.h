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

inline constexpr std::string_view kMagic = "\x89TLY";

// Mends the checksums, innermost first, and the outer lengths, so that mutations get past them.
inline std::string Resealed(std::string bytes) {
  constexpr size_t kHeader = 14;
  constexpr size_t kChecksum = 4;
  for (size_t at = bytes.size();
       at > 0 && (at = bytes.rfind(kMagic, at - 1)) != std::string::npos;) {
    const uint64_t size = internal::DeclaredSize(std::string_view(bytes).substr(at)).value_or(0);
    if (size < kHeader + kChecksum || size > bytes.size() - at) continue;
    const uint32_t sum = internal::Checksum(std::string_view(bytes).substr(at, size - kChecksum));
    for (size_t i = 0; i < kChecksum; ++i)
      bytes[at + size - kChecksum + i] = static_cast<char>(sum >> 8 * i);
  }
  if (bytes.size() < kHeader + kChecksum || Unseal(bytes).ok()) return bytes;
  const std::string_view contents =
      std::string_view(bytes).substr(kHeader, bytes.size() - kHeader - kChecksum);
  Decoder in(contents);
  const std::string_view kind = in.Bytes();
  Encoder head;
  head.Bytes(kind);
  head.Unsigned(in.Unsigned());
  return in.ok() ? Seal({kind, contents.substr(std::move(head).Finish().size())}) : bytes;
}

inline void FormatEveryWay(const Result& result) {
  for (const Format format : {Format::kTable, Format::kCsv, Format::kJson})
    Require(!Render(result, {format, cli::FlagFor}).empty());
  for (const std::string& warning : Warnings(result)) Require(!warning.empty());
}

}  // namespace tallymark::fuzz

#endif  // TALLYMARK_TESTS_FUZZ_FUZZ_H_
