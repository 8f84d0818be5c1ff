#include "cli/console.h"

#include <cerrno>
#include <cstdio>
#include <iostream>

#include "absl/strings/cord.h"

namespace tallymark::cli {
namespace {

constexpr const char* kUsageMark = "tallymark/usage";

}  // namespace

absl::Status Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

void Warn(std::string_view message) { std::cerr << "tallymark: warning: " << message << '\n'; }

absl::Status UsageError(std::string_view message) {
  absl::Status status = absl::InvalidArgumentError({message.data(), message.size()});
  status.SetPayload(kUsageMark, absl::Cord());
  return status;
}

ExitStatus Conclude(const absl::Status& status) {
  if (status.ok()) return kDone;
  std::cerr << "tallymark: " << status.message() << '\n';
  return status.GetPayload(kUsageMark) ? kBadUsage : kBadData;
}

}  // namespace tallymark::cli
