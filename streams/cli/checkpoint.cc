#include "cli/checkpoint.h"

#include <algorithm>

#include "cli/console.h"
#include "tallymark/state_file.h"

namespace tallymark::cli {
namespace {

using internal::Cat;

constexpr std::string_view kKind = "checkpoint";
constexpr uint64_t kFingerprintBytes = 4096;

}  // namespace

absl::Status Checkpoint::Load() {
  const absl::StatusOr<std::string> bytes = ReadStateFile(path_);
  // Saving now shows at once whether the file can be written.
  if (absl::IsNotFound(bytes.status()) || (bytes.ok() && bytes->empty())) return Save();
  TALLYMARK_RETURN_IF_ERROR(bytes.status());
  return internal::InContext(Cat("cannot resume from ", internal::Printable(path_)),
                             Restore(*bytes));
}

absl::Status Checkpoint::Restore(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kKind, bytes));
  Decoder in(body);
  const std::string_view state = in.Bytes();
  TALLYMARK_RETURN_IF_ERROR(monitor_.Restore(state, in));
  place_ = {in.Unsigned(), in.Unsigned(), in.Unsigned() != 0};
  head_size_ = in.Unsigned();
  fingerprint_ = {in.Unsigned(), in.Unsigned()};
  learnt_ = in.Bytes();
  return in.Finish();
}

absl::Status Checkpoint::Resume(readers::LineReader& lines, readers::RowDecoder& decoder) {
  lines_ = &lines;
  decoder_ = &decoder;
  if (place_.offset > 0 && !lines.can_seek())
    Warn("the checkpoint was taken in a file, but this is a pipe, so all of it is read");
  if (place_.offset > 0 && lines.can_seek()) {
    const Fingerprint now = FingerprintOfInput();
    if (now.head == fingerprint_.head && now.tail != fingerprint_.tail) {
      return absl::FailedPreconditionError(
          Cat(lines.name(), " has been cut or edited since the checkpoint; remove ",
              internal::Printable(path_), " to start afresh"));
    }
    if (now.head == fingerprint_.head) {
      lines.Seek(place_);
      Decoder in(learnt_);
      decoder.Decode(in);
      return in.Finish();
    }
    Warn(Cat(lines.name(), " is not the file of the checkpoint, so it is read from its start"));
  }
  place_ = {};
  head_size_ = 0;
  return absl::OkStatus();
}

Checkpoint::Fingerprint Checkpoint::FingerprintOfInput() const {
  const auto before = [this](uint64_t end) {
    const uint64_t size = std::min(end, kFingerprintBytes);
    return internal::Checksum(lines_->Peek(end - size, size));
  };
  return {before(head_size_), before(place_.offset)};
}

absl::Status Checkpoint::SaveIfDue() {
  const Clock::duration pause =
      std::max<Clock::duration>(9 * save_took_, std::chrono::seconds(urgent_ ? 0 : 1));
  return unsaved_ && Clock::now() - saved_at_ >= pause ? Save() : absl::OkStatus();
}

absl::Status Checkpoint::Save() {
  const Clock::time_point start = Clock::now();
  if (lines_ != nullptr) {
    if (!lines_->can_seek()) {
      place_ = {};
      head_size_ = 0;
    }
    fingerprint_ = FingerprintOfInput();
    Encoder learnt;
    decoder_->Encode(learnt);
    learnt_ = std::move(learnt).Finish();
  }
  Encoder out;
  out.Bytes(monitor_.State().Serialize());
  monitor_.EncodeRest(out);
  for (const uint64_t field : {place_.offset, place_.lines, uint64_t{place_.after_cr}, head_size_,
                               fingerprint_.head, fingerprint_.tail})
    out.Unsigned(field);
  out.Bytes(learnt_);
  TALLYMARK_RETURN_IF_ERROR(WriteStateFile(path_, Seal({kKind, std::move(out).Finish()})));
  unsaved_ = urgent_ = false;
  saved_at_ = Clock::now();
  save_took_ = saved_at_ - start;
  return absl::OkStatus();
}

std::string_view MergeablePart(std::string_view bytes) {
  const absl::StatusOr<std::string_view> body = UnsealAs(kKind, bytes);
  return body.ok() ? Decoder(*body).Bytes() : bytes;
}

}  // namespace tallymark::cli
