#include "cli/urls.h"

#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "cli/console.h"
#include "tallymark/store.h"

namespace tallymark::cli {
namespace {

bool MayHavePassword(const std::string& text) {
  const size_t at = text.rfind('@');
  return (at != std::string::npos && text.find(':') < at) ||
         absl::StrContains(absl::AsciiStrToLower(text), "password=");
}

}  // namespace

std::string Passwords::Hide(const std::string& argument) {
  const size_t mark = argument.find("://");
  if (mark == std::string::npos || !MayHavePassword(argument.substr(mark + 1))) return argument;
  size_t start = 0;
  while (start < mark && !IsStoreUrl(std::string_view(argument).substr(start))) ++start;
  const std::string url = argument.substr(start);
  const std::string shown = RedactedUrl(url);
  urls_.emplace(shown, url);
  return argument.substr(0, start) + shown;
}

void Passwords::Restore(std::string& url) const {
  if (const auto whole = urls_.find(url); whole != urls_.end()) url = whole->second;
}

absl::Status CheckIsPath(const std::string& path) {
  std::error_code absent;
  if (std::filesystem::exists(path, absent)) return absl::OkStatus();
  if (IsStoreUrl(path)) {
    return absl::NotFoundError(text::Cat(RedactedUrl(path),
                                         " is a URL, where a file is expected; to get a state from "
                                         "a store, run tallymark history URL --save FILE"));
  }
  if (!MayHavePassword(path)) return absl::OkStatus();
  return absl::NotFoundError(
      "an argument is neither a file nor a store's URL, such as postgresql://user@host/database; "
      "it is not repeated here, since it may have a password");
}

}  // namespace tallymark::cli
