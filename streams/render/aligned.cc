#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "render/formats.h"

namespace tallymark::render {
namespace {

using Cells = std::vector<std::string>;

size_t Characters(const std::string& utf8) {
  return static_cast<size_t>(
      std::count_if(utf8.begin(), utf8.end(), [](char c) { return (c & 0xc0) != 0x80; }));
}

}  // namespace

std::string Aligned(const std::vector<Cells>& grid) {
  std::vector<size_t> widths;
  for (const Cells& row : grid) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], Characters(row[i]));
  }
  std::string text;
  for (const Cells& row : grid) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] - Characters(row[i]) + 2, ' ');
    absl::StripTrailingAsciiWhitespace(&line);
    text += line + '\n';
  }
  return text;
}

}  // namespace tallymark::render
