#include "cli/console.h"

#include <cerrno>
#include <cstdio>
#include <iostream>

#include "absl/strings/cord.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {
namespace {

constexpr const char* kUsageMark = "tallymark/usage";
constexpr const char* kAlertMark = "tallymark/alert";

absl::Status Marked(absl::Status status, const char* mark) {
  status.SetPayload(mark, absl::Cord());
  return status;
}

}  // namespace

void ShowStatus(std::string_view text) {
  static size_t shown = 0;
  if (shown == 0 && text.empty()) return;
  std::cerr << internal::Cat("\r", std::string(shown, ' '), "\r", text);
  shown = text.size();
}

absl::Status Print(std::string_view text) {
  ShowStatus("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

void Say(std::string_view message) {
  ShowStatus("");
  std::cerr << internal::Cat("tallymark: ", message, "\n");
}

void Warn(std::string_view message) { Say(internal::Cat("warning: ", message)); }

absl::Status UsageError(std::string_view message) {
  return Marked(absl::InvalidArgumentError({message.data(), message.size()}), kUsageMark);
}

absl::Status AlertFired() { return Marked(absl::AbortedError("an alert fired"), kAlertMark); }

ExitStatus Conclude(const absl::Status& status) {
  if (status.ok()) return kDone;
  if (status.GetPayload(kAlertMark)) return kAlertFired;
  Say(internal::Message(status));
  return status.GetPayload(kUsageMark) ? kBadUsage : kBadData;
}

}  // namespace tallymark::cli
