#include "tallymark/encoding.h"

#include <array>
#include <bit>

#include "format/varint.h"
#include "tallymark/internal/status.h"

namespace tallymark {
namespace {

using internal::Cat;
using internal::Checksum;

constexpr std::string_view kMark = "\x89TLY";
constexpr uint64_t kFormatVersion = 1;
constexpr size_t kVersionSize = 2;
constexpr size_t kLengthSize = 8;
constexpr size_t kChecksumSize = 4;
constexpr size_t kHeaderSize = kMark.size() + kVersionSize + kLengthSize;
constexpr std::string_view kRunsPastItsEnd = "a field runs past its end";

void AppendLittleEndian(uint64_t value, size_t size, std::string& bytes) {
  for (size_t i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * i);
}

uint64_t LittleEndian(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    value |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
  }
  return value;
}

}  // namespace

std::optional<uint64_t> internal::DeclaredSize(std::string_view start) {
  if (start.size() < kHeaderSize) return std::nullopt;
  return LittleEndian(start.substr(kHeaderSize - kLengthSize, kLengthSize));
}

void Encoder::Unsigned(uint64_t value) {
  if (value < 0x80) return bytes_.push_back(static_cast<char>(value));
  std::array<char, internal::kMaxVarintSize> room;
  bytes_.append(room.data(),
                static_cast<size_t>(internal::PutVarint(value, room.data()) - room.data()));
}

void Encoder::Signed(int64_t value) {
  Unsigned(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63));
}

void Encoder::Double(double value) {
  AppendLittleEndian(std::bit_cast<uint64_t>(value), sizeof value, bytes_);
}

void Encoder::Bytes(std::string_view value) {
  Unsigned(value.size());
  bytes_ += value;
}

uint64_t Decoder::LongUnsigned() {
  uint64_t value = 0;
  for (size_t size = 0; size < rest_.size(); ++size) {
    const uint64_t byte = static_cast<uint8_t>(rest_[size]);
    if (byte == 0 || (size == internal::kMaxVarintSize - 1 && byte > 1)) {
      Fail("an integer is malformed");
      return 0;
    }
    value |= (byte & 0x7f) << 7 * size;
    if (byte < 0x80) {
      rest_.remove_prefix(size + 1);
      return value;
    }
  }
  if (ok()) Fail(kRunsPastItsEnd);
  return 0;
}

int64_t Decoder::Signed() {
  const uint64_t folded = Unsigned();
  return static_cast<int64_t>(folded >> 1 ^ (0 - (folded & 1)));
}

double Decoder::Double() { return std::bit_cast<double>(LittleEndian(Take(sizeof(double)))); }

std::string_view Decoder::Bytes() { return Take(Unsigned()); }

size_t Decoder::Length() {
  const uint64_t length = Unsigned();
  if (length <= rest_.size()) return length;
  Fail("a list is longer than the bytes that hold it");
  return 0;
}

void Decoder::Fail(std::string_view cause) {
  status_.Update(DamagedState(cause));
  rest_ = {};
}

absl::Status Decoder::Finish() {
  if (!rest_.empty()) Fail("bytes are left over after a field");
  return status_;
}

std::string_view Decoder::Take(uint64_t size) {
  if (size > rest_.size()) {
    if (ok()) Fail(kRunsPastItsEnd);
    return {};
  }
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::string Seal(Envelope envelope) {
  // The body may be large, so it is copied only once.
  Encoder out;
  out.Bytes(envelope.kind);
  out.Unsigned(envelope.body.size());
  const std::string before_body = std::move(out).Finish();
  const size_t length = kHeaderSize + before_body.size() + envelope.body.size() + kChecksumSize;

  std::string bytes(kMark);
  bytes.reserve(length);
  AppendLittleEndian(kFormatVersion, kVersionSize, bytes);
  AppendLittleEndian(length, kLengthSize, bytes);
  bytes += before_body;
  bytes += envelope.body;
  AppendLittleEndian(Checksum(bytes), kChecksumSize, bytes);
  return bytes;
}

absl::StatusOr<Envelope> Unseal(std::string_view bytes) {
  if (bytes.empty()) return absl::InvalidArgumentError("not a Tallymark state: it is empty");
  if (!kMark.starts_with(bytes.substr(0, kMark.size()))) {
    return absl::InvalidArgumentError(
        "not a Tallymark state: it does not start with the format's mark");
  }
  if (bytes.size() < kHeaderSize + kChecksumSize) return DamagedState("it is truncated");
  const uint64_t length = *internal::DeclaredSize(bytes);
  if (length != bytes.size()) {
    return DamagedState(Cat(length > bytes.size() ? "it is truncated" : "it has trailing bytes",
                            " (", bytes.size(), " bytes, where its header says ", length, ")"));
  }
  const std::string_view covered = bytes.substr(0, length - kChecksumSize);
  if (Checksum(covered) != LittleEndian(bytes.substr(covered.size()))) {
    return DamagedState("its checksum does not match");
  }
  // After the checksum, so that a flipped bit is not taken for a new version.
  const uint64_t version = LittleEndian(bytes.substr(kMark.size(), kVersionSize));
  if (version == 0) return DamagedState("its format version is 0");
  if (version > kFormatVersion) {
    return absl::UnimplementedError(Cat("the state is too new: it has format version ", version,
                                        ", and this release reads up to ", kFormatVersion));
  }
  Decoder in(covered.substr(kHeaderSize));
  const Envelope envelope = {.kind = in.Bytes(), .body = in.Bytes()};
  TALLYMARK_RETURN_IF_ERROR(in.Finish());
  return envelope;
}

absl::StatusOr<std::string_view> UnsealAs(std::string_view kind, std::string_view bytes) {
  const absl::StatusOr<Envelope> envelope = Unseal(bytes);
  if (!envelope.ok()) return envelope.status();
  if (envelope->kind != kind) {
    return absl::FailedPreconditionError(Cat("the state is for another task or layout: it is ",
                                             internal::Quoted(envelope->kind), ", not \"", kind,
                                             "\""));
  }
  return envelope->body;
}

absl::Status DamagedState(std::string_view cause) {
  return absl::DataLossError(Cat("the state is damaged: ", cause));
}

}  // namespace tallymark
