#include "readers/plain_scanner.h"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace tallymark::readers {

inline const char* PlainScanner::SkipCell(const char* at) const {
  const auto skip_to = [&](char last) {
    while (*at != last && *at != '"' && *at != '\n' && *at != '\r') ++at;
  };
  if (*at != '"') {
    skip_to(separator_);
    return at;
  }
  // A doubled quote reads as the end of one quoted part and the start of the next.
  while (*at == '"') {
    ++at;
    skip_to('"');
    if (*at++ != '"') return nullptr;
  }
  return at;
}

inline const char* PlainScanner::ScanLine(const char* at, const char* end, Values& values) const {
  values[kWeight] = 1;
  for (size_t cell = 0; cell < roles_.size(); ++cell) {
    if (cell > 0 && *at++ != separator_) return nullptr;
    const Role role = roles_[cell];
    if (role == kUnused) {
      if (at = SkipCell(at); at == nullptr) return nullptr;
    } else if (role == kTruth && labels_ != nullptr) {
      if (!labels_->KnowsDigits() || (*at | 1) != '1') return nullptr;
      values[role] = *at++ - '0';
    } else {
      const auto [after, error] = fast_float::from_chars(at, end, values[role]);
      if (error != std::errc() || !numbers_->Knows({at, after})) return nullptr;
      at = after;
    }
  }
  if (*at == '\r') ++at;
  return *at == '\n' ? at + 1 : nullptr;
}

size_t PlainScanner::Scan(std::string_view text, std::span<Line> lines) const {
  const char* at = text.data();
  const char* const end = at + text.size();
  size_t count = 0;
  for (; count < lines.size() && at != end; ++count) {
    at = lines[count].end = ScanLine(at, end, lines[count].values);
    if (at == nullptr) break;
  }
  return count;
}

bool PlainScanner::IsOneRecord(std::string_view line) const {
  if (line.ends_with('\r')) line.remove_suffix(1);
  const auto is_content = [&](char c) { return c != separator_ && c != ' ' && c != '\t'; };
  return line.find_first_of("\"\r") == std::string_view::npos &&
         std::ranges::any_of(WithoutByteOrderMark(line), is_content);
}

}  // namespace tallymark::readers
