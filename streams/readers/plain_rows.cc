// Threads take a file in waves, a stretch each. A stretch counts only if it starts
// on a record, which is known once all before it have been read to their ends
// without meeting a quote that might hold a line break.

#include "readers/plain_rows.h"

#include <algorithm>
#include <future>
#include <vector>

namespace tallymark::readers {
namespace {

constexpr uint64_t kLeastStretch = 1 << 18;
constexpr uint64_t kMostStretch = 1 << 25;

// Adds the lines from the reader's position, up to one that is not plain and good
// or up to the offset `end`. Returns how many.
size_t AddPlainLines(const PlainScanner& scanner, LineReader& lines, uint64_t end, auto& batcher) {
  Row row = scanner.BlankRow();
  for (size_t added = 0;;) {
    std::string_view text = lines.WholeLines();
    text = text.substr(0, end - std::min(end, lines.position().offset));
    text = text.substr(0, text.rfind('\n') + 1);
    const char* at = text.data();
    const char* const last = at + text.size();
    size_t count = 0;
    while (at != last && !batcher.is_full()) {
      const char* const next = scanner.Scan(at, last, row);
      if (next == nullptr) break;
      batcher.Add(row);
      at = next;
      ++count;
    }
    if (count > 0) lines.Pass(static_cast<size_t>(at - text.data()), count);
    added += count;
    if (count == 0 || at != last) return added;
  }
}

// What one thread made of its part of a file. Lines count from the part's start.
struct Stretch {
  Tally rows;
  LineReader::Position reached;
  std::vector<LineReader::Position> left = {};  // records that are not plain
  std::optional<ItemBuffer> items = {};  // in place of the rows, if they are items of queries
};

// What AddPlainLines needs of a batcher, for items.
struct ItemKeeper {
  void Add(const Row& row) { items.Append(row.query, row.values, row.key, row.time); }
  static bool is_full() { return false; }

  ItemBuffer& items;
};

Stretch ReadStretch(const PlainScanner& scanner, const std::string& path, const LineReader& main,
                    uint64_t start, uint64_t end, Tally empty, std::optional<ItemBuffer> items) {
  Stretch stretch = {std::move(empty), {start}};
  // If the file has been replaced or removed, the main reader still has the old one.
  const absl::StatusOr<std::unique_ptr<LineReader>> opened = LineReader::Open(path);
  if (!opened.ok() || !(*opened)->HasSameFile(main)) return stretch;
  LineReader& lines = **opened;
  lines.Seek({start});
  // Items must keep their order, so their stretch ends at the first line that is not plain.
  if (items) {
    ItemKeeper keeper = {stretch.items.emplace(*std::move(items))};
    AddPlainLines(scanner, lines, end, keeper);
    stretch.reached = lines.position();
    return stretch;
  }
  Batcher batcher(stretch.rows);
  for (size_t added = 0;;) {
    added += AddPlainLines(scanner, lines, end, batcher);
    stretch.reached = lines.position();
    const std::string_view text = lines.WholeLines();
    const bool few_are_plain = stretch.left.size() > 1000 + added;
    if (stretch.reached.offset >= end || few_are_plain || batcher.is_full() ||
        !scanner.IsOneRecord(text))
      break;
    stretch.left.push_back(stretch.reached);
    lines.Pass(text.find('\n') + 1, 1);
  }
  batcher.Flush();
  // Rows may have been lost, so the main reader reads them again, and meets the limit itself.
  if (batcher.is_full()) return {stretch.rows.Empty(), {start}};
  return stretch;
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

// Which slices get in under the cap depends on the order of the rows, which threads do not keep.
bool ReachesCap(const Tally& tally, const std::vector<Stretch>& stretches) {
  if (tally.options().by.empty()) return false;
  Tally all = tally.WithoutWindows();
  for (const Stretch& stretch : stretches) all.Merge(stretch.rows.WithoutWindows()).IgnoreError();
  return all.Slices().slices.size() >= *tally.options().max_slices;
}

enum class Wave { kRead, kStopped, kNeedsOneThread };

// Unless step() has stopped it, the reader is then where the wave got to.
Wave ReadWave(const PlainScanner& scanner, const std::string& path,
              const std::vector<uint64_t>& bounds, LineReader& lines, Batcher& batcher,
              absl::FunctionRef<bool()> step) {
  std::vector<std::future<Stretch>> work;
  FileQueries* const queries = batcher.queries();
  for (size_t i = 1; i < bounds.size(); ++i) {
    // Deferred only if no thread can be started.
    work.push_back(std::async(
        std::launch::async | std::launch::deferred, ReadStretch, std::cref(scanner),
        std::cref(path), std::cref(lines), bounds[i - 1], bounds[i], batcher.Flush().Empty(),
        queries != nullptr ? std::optional(queries->NewBuffer()) : std::nullopt));
  }
  // All must have ended, since step() changes what the scanner reads.
  std::vector<Stretch> stretches;
  stretches.reserve(work.size());
  for (std::future<Stretch>& each : work) stretches.push_back(each.get());
  if (ReachesCap(batcher.Flush(), stretches)) return Wave::kNeedsOneThread;

  for (size_t i = 0; i < stretches.size() && lines.position().offset == bounds[i]; ++i) {
    const Stretch& stretch = stretches[i];
    const uint64_t before = lines.position().lines;
    for (const LineReader::Position& record : stretch.left) {
      lines.Seek({record.offset, before + record.lines});
      if (!step()) return Wave::kStopped;
    }
    lines.Seek({stretch.reached.offset, before + stretch.reached.lines});
    if (stretch.items) queries->TakeAll(*stretch.items);
    batcher.Flush().Merge(stretch.rows).IgnoreError();  // it has the same options
  }
  batcher.Flush();
  return Wave::kRead;
}

}  // namespace

void ReadPlainRows(const PlainScanner& scanner, const std::string& path, LineReader& lines,
                   size_t threads, Batcher& batcher, absl::FunctionRef<bool()> step) {
  // The first rows settle how the file spells numbers and labels.
  uint64_t next_wave = threads > 1 ? kLeastStretch : UINT64_MAX;
  for (size_t steps = 1;;) {
    const size_t added = AddPlainLines(scanner, lines, next_wave, batcher);
    if (lines.position().offset >= next_wave) {
      const std::vector<uint64_t> bounds = WaveBounds(lines, threads);
      const Wave wave =
          bounds.size() > 2 ? ReadWave(scanner, path, bounds, lines, batcher, step) : Wave::kRead;
      if (wave == Wave::kStopped) return;
      // What the wave left is read by this thread.
      next_wave = bounds.size() > 2 ? bounds.back() : bounds.front() + kMostStretch;
      if (wave == Wave::kNeedsOneThread) next_wave = UINT64_MAX;
    }
    // A file without plain lines is seldom tried.
    steps = added > 0 ? 1 : std::min<size_t>(2 * steps, 256);
    for (size_t i = 0; i < steps; ++i) {
      if (!step()) return;
    }
  }
}

}  // namespace tallymark::readers
