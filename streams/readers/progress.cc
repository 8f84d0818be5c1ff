#include "readers/progress.h"

#include "tallymark/encoding.h"
#include "tallymark/errors.h"

namespace tallymark::readers {
namespace {

constexpr size_t kLearntNumbers = 3;

// A cursor is in two parts, since a bookmark has fields of its own for the first.
void EncodePlace(const Cursor& cursor, Encoder& out) {
  const auto& [offset, lines, after_cr] = cursor.position;
  for (const uint64_t field : {offset, lines, uint64_t{after_cr}, cursor.head_size,
                               cursor.head_checksum, cursor.tail_checksum})
    out.Unsigned(field);
}

Cursor CursorAt(const Bookmark& place) {
  Cursor cursor;
  cursor.position = {place.offset, place.lines, place.after_cr};
  cursor.head_size = place.head_size;
  cursor.head_checksum = place.head_checksum;
  cursor.tail_checksum = place.tail_checksum;
  return cursor;
}

void EncodeLearnt(const Cursor& cursor, Encoder& out) {
  out.Append(cursor.learnt.empty() ? std::string(kLearntNumbers, '\0') : cursor.learnt);
}

std::string DecodeLearnt(Decoder& in) {
  Encoder learnt;
  for (size_t i = 0; i < kLearntNumbers; ++i) learnt.Unsigned(in.Unsigned());
  return std::move(learnt).Finish();
}

void EncodeFile(const Cursor& cursor, Encoder& out) {
  out.Unsigned(cursor.start_checksum ? *cursor.start_checksum + 1 : 0);
  out.Unsigned(cursor.id.inode);
  out.Signed(cursor.id.birth);
  out.Unsigned(cursor.was_live ? 1 : 0);
  out.Bytes(cursor.header);
}

void DecodeFile(Decoder& in, Cursor& cursor) {
  if (const uint64_t checksum = in.Unsigned(); checksum > 0) cursor.start_checksum = checksum - 1;
  cursor.id = {in.Unsigned(), in.Signed()};
  cursor.was_live = in.Unsigned() != 0;
  cursor.header = in.Bytes();
}

bool IsUsedUp(Decoder in) { return in.Finish().ok(); }

}  // namespace

absl::StatusOr<Progress> Progress::Of(const Bookmark& bookmark) {
  Progress progress;
  LogPlace& log = progress.log;
  log.current = CursorAt(bookmark);
  Decoder in(bookmark.other);
  if (!IsUsedUp(in)) log.current.learnt = DecodeLearnt(in);
  if (IsUsedUp(in)) return progress;  // as in the first release
  DecodeFile(in, log.current);
  if (in.Unsigned() != 0) {
    log.previous = CursorAt({in.Unsigned(), in.Unsigned(), in.Unsigned() != 0, in.Unsigned(),
                             in.Unsigned(), in.Unsigned()});
    log.previous->learnt = DecodeLearnt(in);
    DecodeFile(in, *log.previous);
  }
  log.header = in.Bytes();
  if (in.Unsigned() != 0) log.done_until = in.Signed();
  progress.lead = in.Signed();
  if (progress.lead < 0) in.Fail("a clock's lead is negative");
  if (!IsUsedUp(in)) progress.queries = in.Bytes();
  TALLYMARK_RETURN_IF_ERROR(in.Finish());
  return progress;
}

Bookmark Progress::Marked() const {
  const Cursor& current = log.current;
  Encoder out;
  EncodeLearnt(current, out);
  EncodeFile(current, out);
  out.Unsigned(log.previous ? 1 : 0);
  if (log.previous) {
    EncodePlace(*log.previous, out);
    EncodeLearnt(*log.previous, out);
    EncodeFile(*log.previous, out);
  }
  out.Bytes(log.header);
  out.Unsigned(log.done_until ? 1 : 0);
  if (log.done_until) out.Signed(*log.done_until);
  out.Signed(lead);
  if (!queries.empty()) out.Bytes(queries);
  const auto& [offset, lines, after_cr] = current.position;
  return {offset,
          lines,
          after_cr,
          current.head_size,
          current.head_checksum,
          current.tail_checksum,
          std::move(out).Finish()};
}

}  // namespace tallymark::readers
