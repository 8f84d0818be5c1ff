#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <iostream>

#include "absl/strings/cord.h"
#include "absl/strings/str_split.h"

namespace tallymark::cli {
namespace {

constexpr const char* kUsageMark = "tallymark/usage";
constexpr const char* kAlertMark = "tallymark/alert";

std::atomic<bool> stop_requested = false;

absl::Status Marked(absl::Status status, const char* mark) {
  status.SetPayload(mark, absl::Cord());
  return status;
}

// Shows a line of ASCII, which stands on a terminal until anything else is written.
void ShowStatus(std::string_view text) {
  static size_t shown = 0;
  if (shown == 0 && text.empty()) return;
  std::cerr << text::Cat("\r", std::string(shown, ' '), "\r", text);
  shown = text.size();
}

}  // namespace

std::string FlagFor(std::string_view option) {
  if (option == "alerts") return "--alert";
  if (option == "of_class") return "--class";
  std::string flag = text::Cat("--", option);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

absl::Status Print(std::string_view text) {
  ShowStatus("");
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return absl::OkStatus();
  return absl::ErrnoToStatus(errno, "cannot write to standard output");
}

void Say(std::string_view message) {
  ShowStatus("");
  // A message from another library may repeat a user's text as it is.
  std::vector<std::string> lines = absl::StrSplit(Respell(message, FlagFor), '\n');
  for (std::string& line : lines) line = text::Printable(line);
  std::cerr << text::Cat("tallymark: ", text::Join(lines, "\n"), "\n");
}

void Warn(std::string_view message) { Say(text::Cat("warning: ", message)); }

absl::Status UsageError(std::string_view message) {
  return Marked(absl::InvalidArgumentError({message.data(), message.size()}), kUsageMark);
}

absl::Status AlertFired() { return Marked(absl::AbortedError("an alert fired"), kAlertMark); }

void StopOnSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int) { stop_requested = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGINT, &action, nullptr);
}

bool StopIsRequested() { return stop_requested; }

ExitStatus Conclude(const absl::Status& status) {
  if (status.ok()) return kDone;
  if (status.GetPayload(kAlertMark)) return kAlertFired;
  Say(text::Message(status));
  return status.GetPayload(kUsageMark) ? kBadUsage : kBadData;
}

Progress::~Progress() { ShowStatus(""); }

bool Progress::IsShown() {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  return on_terminal;
}

void Progress::Update(absl::FunctionRef<std::string()> text) {
  if (!IsShown() || Clock::now() < due_) return;
  due_ = Clock::now() + std::chrono::milliseconds(200);
  ShowStatus(text());
}

}  // namespace tallymark::cli
