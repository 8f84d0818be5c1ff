// Threads take a file in waves, a stretch each. A stretch counts only if it starts
// on a record, which is known once all before it have been read to their ends
// without meeting a quote that might hold a line break.

#include "cli/plain_rows.h"

#include <algorithm>
#include <array>
#include <future>
#include <vector>

namespace tallymark::cli {
namespace {

using readers::LineReader;
using readers::PlainScanner;

constexpr uint64_t kLeastStretch = 1 << 18;
constexpr uint64_t kMostStretch = 1 << 25;

// Adds the lines from the reader's position, up to one that is not plain and good
// or up to the offset `end`. Returns how many.
template <class Accumulator>
size_t AddPlainLines(const PlainScanner& scanner, LineReader& lines, uint64_t end,
                     Accumulator& accumulator) {
  constexpr size_t kBatch = 512;
  std::array<PlainScanner::Line, kBatch> scanned;
  std::array<double, kBatch> truths, predictions, weights;
  for (size_t added = 0;;) {
    std::string_view text = lines.WholeLines();
    text = text.substr(0, end - std::min(end, lines.position().offset));
    text = text.substr(0, text.rfind('\n') + 1);
    const size_t count = scanner.Scan(text, scanned);
    size_t good = 0;
    for (; good < count; ++good) {
      const auto [truth, prediction, weight] = scanned[good].values;
      if (accumulator.Check(truth, prediction, weight)) break;
      truths[good] = truth;
      predictions[good] = prediction;
      weights[good] = weight;
    }
    if (good == 0) return added;
    accumulator.AddBatch(std::span(truths).first(good), std::span(predictions).first(good),
                         std::span(weights).first(good));
    lines.Pass(static_cast<size_t>(scanned[good - 1].end - text.data()), good);
    added += good;
    if (good < count) return added;
  }
}

size_t AddPlainLines(const PlainScanner& scanner, LineReader& lines, uint64_t end,
                     AnyAccumulator& any) {
  auto* binary = std::get_if<Binary>(&any.held());
  return binary != nullptr ? AddPlainLines(scanner, lines, end, *binary)
                           : AddPlainLines(scanner, lines, end, std::get<Regression>(any.held()));
}

// What one thread made of its part of a file. Lines count from the part's start.
struct Stretch {
  AnyAccumulator rows;
  LineReader::Position reached;
  std::vector<LineReader::Position> left = {};  // records that are not plain
};

Stretch ReadStretch(const PlainScanner& scanner, const std::string& path, const LineReader& main,
                    uint64_t start, uint64_t end, AnyAccumulator empty) {
  Stretch stretch = {std::move(empty), {start}};
  // If the file has been replaced or removed, the main reader still has the old one.
  const absl::StatusOr<std::unique_ptr<LineReader>> opened = LineReader::Open(path);
  if (!opened.ok() || !(*opened)->HasSameFile(main)) return stretch;
  LineReader& lines = **opened;
  lines.Seek({start});
  while (true) {
    AddPlainLines(scanner, lines, end, stretch.rows);
    stretch.reached = lines.position();
    const std::string_view text = lines.WholeLines();
    const std::string_view line = text.substr(0, text.find('\n'));
    const bool few_are_plain = stretch.left.size() > 100 + stretch.rows.rows();
    if (stretch.reached.offset >= end || few_are_plain || !scanner.IsOneRecord(line))
      return stretch;
    stretch.left.push_back(stretch.reached);
    lines.Pass(line.size() + 1, 1);
  }
}

// From the reader's position, the offsets after line breaks that part a wave. Fewer
// than three if it is not worth one.
std::vector<uint64_t> WaveBounds(const LineReader& lines, size_t threads) {
  std::vector<uint64_t> bounds = {lines.position().offset};
  const uint64_t size = lines.file_size();
  const uint64_t rest = size - std::min(size, bounds.back());
  const uint64_t length = std::clamp(rest / threads, kLeastStretch, kMostStretch);
  while (bounds.size() <= threads && bounds.back() + kLeastStretch <= size) {
    constexpr size_t kSearched = 1 << 16;
    const uint64_t from = std::min(bounds.back() + length, size) - kSearched;
    const size_t last_break = lines.Peek(from, kSearched).rfind('\n');
    if (last_break == std::string::npos) break;
    bounds.push_back(from + last_break + 1);
  }
  return bounds;
}

// False if step() was. Otherwise the reader is where the wave got to.
bool ReadWave(const PlainRows& target, const PlainScanner& scanner, const std::string& path,
              const std::vector<uint64_t>& bounds, LineReader& lines,
              absl::FunctionRef<bool()> step) {
  std::vector<std::future<Stretch>> work;
  for (size_t i = 1; i < bounds.size(); ++i) {
    // Deferred only if no thread can be started.
    work.push_back(std::async(std::launch::async | std::launch::deferred, ReadStretch,
                              std::cref(scanner), std::cref(path), std::cref(lines), bounds[i - 1],
                              bounds[i], target.accumulator->Empty()));
  }
  // step() changes what the scanner reads.
  for (const std::future<Stretch>& each : work) each.wait();
  for (size_t i = 0; i < work.size() && lines.position().offset == bounds[i]; ++i) {
    const Stretch stretch = work[i].get();
    const uint64_t before = lines.position().lines;
    for (const LineReader::Position& record : stretch.left) {
      lines.Seek({record.offset, before + record.lines});
      if (!step()) return false;
    }
    lines.Seek({stretch.reached.offset, before + stretch.reached.lines});
    target.accumulator->Merge(stretch.rows).IgnoreError();  // it has the same options
  }
  return true;
}

}  // namespace

void ReadPlainRows(const PlainRows& target, const PlainScanner& scanner, const std::string& path,
                   LineReader& lines, absl::FunctionRef<bool()> step) {
  const bool shared = target.threads > 1 && path != "-" && lines.can_seek();
  // The first rows settle how the file spells numbers and labels.
  uint64_t next_wave = shared ? kLeastStretch : UINT64_MAX;
  for (size_t steps = 1;;) {
    const size_t added = AddPlainLines(scanner, lines, next_wave, *target.accumulator);
    if (lines.position().offset >= next_wave) {
      const std::vector<uint64_t> bounds = WaveBounds(lines, target.threads);
      if (bounds.size() > 2 && !ReadWave(target, scanner, path, bounds, lines, step)) return;
      // What the wave left is read by this thread.
      next_wave = bounds.size() > 2 ? bounds.back() : bounds.front() + kMostStretch;
    }
    // A file without plain lines is seldom tried.
    steps = added > 0 ? 1 : std::min<size_t>(2 * steps, 256);
    for (size_t i = 0; i < steps; ++i) {
      if (!step()) return;
    }
  }
}

}  // namespace tallymark::cli
