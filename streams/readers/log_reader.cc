#include "readers/log_reader.h"

#include <algorithm>
#include <utility>

#include "tallymark/encoding.h"

namespace tallymark::readers {
namespace {

using text::Cat;

constexpr size_t kReadBytes = size_t{1} << 16;
constexpr size_t kRecentBytes = size_t{1} << 20;
constexpr int kOpeningLineEnds = 100;
constexpr std::string_view kLineEnds = "\r\n";
constexpr std::string_view kSeparators = ",\t;|";
// What stands in for the header of JSON Lines.
constexpr std::string_view kJsonHeader = "{}\n";

bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }

std::string_view FirstLineOf(std::string_view text) {
  text = WithoutByteOrderMark(text);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \r\n")));
  return text.substr(0, text.find_first_of(kLineEnds));
}

// Whether a line names all the columns, or names some and has no number.
bool IsLikeAHeader(std::string_view line, std::span<const Wanted> columns) {
  std::vector<std::string_view> cells;
  for (size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find_first_of(kSeparators);
    std::string_view& cell = cells.emplace_back(Trimmed(line.substr(0, end)));
    if (cell.size() > 1 && cell.starts_with('"')) cell = cell.substr(1, cell.size() - 2);
  }
  const auto is_named = [&](const Wanted& column) {
    return std::ranges::any_of(cells, [&](auto cell) { return SameWord(cell, column.name); });
  };
  return std::ranges::all_of(columns, is_named) ||
         (std::ranges::any_of(columns, is_named) &&
          std::ranges::none_of(cells, [](auto cell) { return LooseNumber(cell).has_value(); }));
}

auto SeparatorsIn(std::string_view line) {
  return std::ranges::count_if(line,
                               [](char c) { return kSeparators.find(c) != std::string::npos; });
}

// Whether a line is a row that the header, which ends in a line end, is for.
bool IsRowOf(std::string_view header, std::string_view line) {
  header.remove_suffix(1);
  return SeparatorsIn(line) >= SeparatorsIn(header.substr(header.find_last_of(kLineEnds) + 1));
}

}  // namespace

LogReader::LogReader(Unread unread, Feeder& feeder)
    : file_(std::move(unread.file)),
      cursor_(std::move(unread.cursor)),
      feeder_(feeder),
      start_(file_->start()) {}

LogReader::~LogReader() {
  if (source_) feeder_.Close(*source_);
}

// Until it has given a row, a file that is truncated and grows again cannot be told from one that
// has only grown. So it is read only as far as it was written when the folder was searched.
void LogReader::Look() {
  limit_ = file_->TextSize(has_rows() ? file_->Status() : file_->opened());
  if (!has_rows() && start_.empty()) limit_ = 0;
}

absl::Status LogReader::Begin(std::string& header, LogReader* before, std::string_view middle) {
  if (has_begun()) return absl::OkStatus();
  if (!cursor_.header.empty() && has_rows()) {
    TALLYMARK_RETURN_IF_ERROR(Open(cursor_.header));
    header = cursor_.header;
    return GoToCursor();
  }
  // It takes whole lines, and enough of them for titles, a header and a row.
  std::string text;
  for (size_t size = kReadBytes; size <= 4 * kMaxRecordBytes; size *= 4) {
    text = file_->At(0, std::min<uint64_t>(size, limit_));
    if (text.size() < size || std::ranges::count_if(text, IsLineEnd) > kOpeningLineEnds) break;
  }
  TALLYMARK_RETURN_IF_ERROR(file_->is_packed() ? absl::OkStatus() : file_->error());
  if (file_->At(0, start_.size()) != start_) return Truncated();
  const std::string_view whole =
      std::string_view(text).substr(0, has_ended_ ? text.size() : text.find_last_of(kLineEnds) + 1);
  const std::string_view first = FirstLineOf(whole);
  const bool continues = before != nullptr && before->is_cut_off();
  if (first.empty() && (!continues || whole.empty() || header.empty())) {
    // Text that is no table may well have no line end.
    if (feeder_.input().follow || !header.empty() || FirstLineOf(text).empty())
      return absl::OkStatus();
    absl::Status status = Open(text);
    source_.reset();
    return status;
  }

  const Input& input = feeder_.input();
  const bool surely_has_own =
      has_rows() || header.empty() || first.starts_with('{') ||
      (input.dialect.has_header
           ? IsLikeAHeader(first, RowDecoder(feeder_.schema(), input.like).columns())
           : !continues && header != kJsonHeader);
  // Titles may come first.
  if (surely_has_own ||
      (input.dialect.has_header && header != kJsonHeader && !IsRowOf(header, first))) {
    absl::Status status = OpenOwn(header, whole);
    if (status.ok()) return GoToCursor();
    if (surely_has_own) return status;
    if (first == FirstLineOf(header)) return absl::OkStatus();
  }
  TALLYMARK_RETURN_IF_ERROR(Open(header));
  cursor_.header = header;
  if (before != nullptr) cursor_.learnt = before->cursor().learnt;
  if (continues) {
    before_ = before;
    carried_ = Cat(before->fragment(), middle);
    shift_ = carried_.size();
  }
  if (input.dialect.has_header && header != kJsonHeader)
    input.Warn(Cat(file_->name(), " has no header, so it takes that of the file before it"));
  return GoToCursor();
}

absl::Status LogReader::Open(std::string header_text) {
  source_.reset();
  opening_ = std::move(header_text);
  lines_ = std::make_unique<LineReader>([this](std::string& bytes) { return Supply(bytes); },
                                        file_->name());
  lines_->set_max_record_lines(kMaxRecordLines);
  TALLYMARK_ASSIGN_OR_RETURN(source, Source::Open(*lines_, feeder_.input(), feeder_.schema()));
  source_ = std::move(source);
  opening_end_ = {};
  return absl::OkStatus();
}

absl::Status LogReader::OpenOwn(std::string& header, std::string_view text) {
  TALLYMARK_RETURN_IF_ERROR(Open(std::string(text)));
  opening_end_ = lines_->position();
  cursor_.header.clear();
  if (FirstLineOf(text).starts_with('{')) {
    header = kJsonHeader;
  } else if (feeder_.input().dialect.has_header) {
    header = text.substr(0, text.find_last_not_of(kLineEnds, opening_end_.offset - 1) + 1);
    header += '\n';
  } else {
    // A row of the same shape stands in, so that the checkpoint keeps nothing of a real one.
    const CsvLayout layout = *source_->layout();
    header = "0";
    for (size_t i = 1; i < layout.width; ++i) header += {layout.separator, '0'};
    header += '\n';
  }
  return absl::OkStatus();
}

absl::Status LogReader::GoToCursor() {
  opening_.reset();
  const LineReader::Position position = has_rows() ? cursor_.position : opening_end_;
  read_ = position.offset;
  const uint64_t size = std::min(read_, kFingerprintBytes);
  if (start_.size() < size) start_ = file_->At(0, size);
  recent_ = file_->At(read_ - size, size);
  lines_->Seek(position);
  if (recent_.size() < size || (has_rows() && internal::Checksum(recent_) != cursor_.tail_checksum))
    return Truncated();
  if (cursor_.learnt.empty()) return absl::OkStatus();
  Decoder in(cursor_.learnt);
  source_->decoder().Decode(in);
  return in.Finish();
}

absl::Status LogReader::Supply(std::string& bytes) {
  if (opening_ || !carried_.empty()) {
    bytes += std::exchange(opening_ ? *opening_ : carried_, "");
    return absl::OkStatus();
  }
  TALLYMARK_RETURN_IF_ERROR(feeder_.Tick());
  const std::string more =
      file_->At(read_, std::min<uint64_t>(kReadBytes, limit_ - std::min(limit_, read_)));
  if (!file_->is_packed()) {
    TALLYMARK_RETURN_IF_ERROR(file_->error());
    const uint64_t size = std::min<uint64_t>(recent_.size(), kFingerprintBytes);
    if (file_->At(0, start_.size()) != start_ ||
        file_->At(read_ - size, size) != std::string_view(recent_).substr(recent_.size() - size))
      return Truncated();
  }
  if (more.empty()) return has_ended_ ? absl::OkStatus() : LineReader::NothingYet();
  if (recent_.size() > 2 * kRecentBytes) {
    cursor();
    recent_.erase(0, recent_.size() - kRecentBytes);
  }
  if (start_.size() < kFingerprintBytes && read_ + more.size() > start_.size())
    start_ += more.substr(start_.size() - read_, kFingerprintBytes - start_.size());
  recent_ += more;
  read_ += more.size();
  bytes += more;
  return absl::OkStatus();
}

absl::Status LogReader::Read() {
  if (!has_begun()) return absl::OkStatus();
  absl::Status status =
      feeder_.Drain(*source_, *lines_, [this](const LineReader::Position& end) { MoveTo(end); });
  return status == LineReader::NothingYet() && lines_->Retry() ? absl::OkStatus() : status;
}

absl::Status LogReader::ReadToEnd(std::string& header) {
  limit_ = file_->TextSize(file_->Status());
  TALLYMARK_RETURN_IF_ERROR(Read());
  if (!Trimmed(fragment()).empty()) {
    feeder_.input().Warn(Cat(file_->name(), " ends without a line end, but has been rotated, ",
                             "so its last line is read as it is"));
  }
  has_ended_ = true;
  absl::Status status = Begin(header, nullptr);
  if (status.ok()) status = Read();
  has_ended_ = false;
  if (status.ok() && has_begun()) lines_->Seek(lines_->position());
  return status;
}

bool LogReader::IsAt(const Unread& unread) const {
  return has_rows() && has_begun() && lines_->status().ok() && unread.cursor.id == cursor_.id &&
         unread.cursor.position.offset == cursor_.position.offset;
}

void LogReader::ForgetFileBefore() {
  if (std::exchange(before_, nullptr) == nullptr) return;
  shift_ = 0;
  carried_.clear();
  source_.reset();
}

bool LogReader::is_piece() const {
  return !was_live() && std::ranges::none_of(start_, IsLineEnd) && file_->Size() == start_.size();
}

std::string_view LogReader::fragment() const {
  std::string_view rest = has_begun() ? lines_->Unread() : FirstLineOf(start_);
  if (rest.starts_with('\n')) rest.remove_prefix(1);  // the end of a CRLF
  return rest;
}

void LogReader::MoveTo(const LineReader::Position& position) {
  // A stray quote can leave whole rows in a fragment.
  if (position.offset <= shift_) return;
  if (before_ != nullptr) std::exchange(before_, nullptr)->PassFragment(cursor_.header);
  cursor_.position = {position.offset - shift_, position.lines, position.after_cr};
  has_moved_ = true;
  if (cursor_.head_size > 0) return;
  cursor_.head_size = cursor_.position.offset;
  cursor_.head_checksum = ChecksumBefore(cursor_.head_size);
}

void LogReader::PassFragment(const std::string& header) {
  if (has_begun()) {
    lines_->Seek({read_ + shift_, lines_->position().lines});
    MoveTo(lines_->position());
  } else {
    cursor_.header = header;
    MoveTo({start_.size()});
  }
}

uint64_t LogReader::ChecksumBefore(uint64_t end) {
  const uint64_t size = std::min(end, kFingerprintBytes);
  const uint64_t kept_from = read_ - recent_.size();
  if (end - size < kept_from || end > read_) return file_->ChecksumBefore(end).value_or(0);
  return internal::Checksum(std::string_view(recent_).substr(end - size - kept_from, size));
}

const Cursor& LogReader::cursor() {
  if (!std::exchange(has_moved_, false)) return cursor_;
  cursor_.tail_checksum = ChecksumBefore(cursor_.position.offset);
  cursor_.start_checksum =
      internal::Checksum(std::string_view(start_).substr(0, cursor_.position.offset));
  if (has_begun()) {
    Encoder learnt;
    source_->decoder().Encode(learnt);
    cursor_.learnt = std::move(learnt).Finish();
  }
  return cursor_;
}

}  // namespace tallymark::readers
