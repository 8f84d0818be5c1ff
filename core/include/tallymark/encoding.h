#ifndef TALLYMARK_ENCODING_H_
#define TALLYMARK_ENCODING_H_

// The building blocks of the state format, which docs/reference/format.md specifies.
// Needed only to write a statistic, or a container of states, of your own.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tallymark {

// Appends values to a byte string. Each value has one encoding.
class Encoder {
 public:
  void Unsigned(uint64_t value);
  void Signed(int64_t value);
  void Double(double value);
  void Bytes(std::string_view value);
  // Appends values that are encoded already, with no length before them.
  void Append(std::string_view encoded) { bytes_ += encoded; }

  std::string Finish() && { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Reads what an Encoder wrote, from bytes that it does not own or trust. All
// bounds checks are here: after the first failure every read gives zero or an
// empty string, so callers read straight through and ask Finish once.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  uint64_t Unsigned() {
    if (rest_.empty() || static_cast<uint8_t>(rest_.front()) >= 0x80) return LongUnsigned();
    const auto value = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }
  int64_t Signed();
  double Double();
  std::string_view Bytes();

  // The length of a list whose elements take a byte or more each. A length
  // that the remaining bytes cannot back is a failure.
  size_t Length();

  // Records why the bytes are unacceptable. The first cause is kept.
  void Fail(std::string_view cause);
  bool ok() const { return status_.ok(); }

  // The first failure, or a failure if bytes are left over.
  absl::Status Finish();

 private:
  uint64_t LongUnsigned();
  std::string_view Take(uint64_t size);

  std::string_view rest_;
  absl::Status status_;
};

// What every serialized state has around its body: a mark, the format version,
// the length, the kind of state, and a checksum.
struct Envelope {
  std::string_view kind;
  std::string_view body;
};

std::string Seal(Envelope envelope);

// The result points into `bytes`. Fails with kInvalidArgument if they are no
// state at all, kDataLoss if damaged, and kUnimplemented if too new.
absl::StatusOr<Envelope> Unseal(std::string_view bytes);

// The body of a state of the given kind; kFailedPrecondition for another kind.
absl::StatusOr<std::string_view> UnsealAs(std::string_view kind, std::string_view bytes);

// The status for a state that breaks a rule of the format.
absl::Status DamagedState(std::string_view cause);

namespace internal {
// The size of the state that starts with these bytes, once they reach that far.
std::optional<uint64_t> DeclaredSize(std::string_view start);

// CRC-32, as the envelope has it.
uint32_t Checksum(std::string_view bytes);
}  // namespace internal

}  // namespace tallymark

#endif  // TALLYMARK_ENCODING_H_
