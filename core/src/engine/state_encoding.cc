// The body of an accumulator's state, as docs/reference/format.md specifies it.

#include <algorithm>
#include <map>

#include "engine/config.h"
#include "exact/default_float_mode.h"
#include "tallymark/internal/state.h"
#include "tallymark/internal/status.h"

namespace tallymark::internal {
namespace {

// Above what Merge allows, and low enough that the counts of two states together
// fit 64 bits.
constexpr uint64_t kMaxCount = uint64_t{1} << 60;

void EncodeRejections(const Rejections& rejected, Encoder& out) {
  const std::map<std::string_view, uint64_t> counts = rejected.Nonzero();
  out.Unsigned(counts.size());
  for (const auto& [name, count] : counts) {
    out.Bytes(name);
    out.Unsigned(count);
  }
}

absl::Status DecodeRejections(Decoder& in, Rejections& rejected) {
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view name = in.Bytes();
    const uint64_t rows = in.Unsigned();
    if (rows > kMaxCount - rejected.total()) in.Fail("a count is out of range");
    if (!in.ok()) return in.Finish();
    const auto* known = std::find(kRejectionNames.begin(), kRejectionNames.end(), name);
    if (known == kRejectionNames.end()) return UnknownInState("rejection reason", name);
    rejected[static_cast<Rejection>(known - kRejectionNames.begin())] = rows;
  }
  return absl::OkStatus();
}

void EncodeStatistics(const Statistics& statistics, Encoder& out) {
  out.Unsigned(statistics.size());
  for (const auto& statistic : statistics) {
    Encoder payload;
    statistic->Encode(payload);
    out.Bytes(statistic->id());
    out.Bytes(std::move(payload).Finish());
  }
}

absl::Status DecodeStatistics(Decoder& in, Statistics& statistics) {
  for (size_t count = in.Length(); count > 0; --count) {
    const std::string_view id = in.Bytes();
    Decoder payload(in.Bytes());
    if (!in.ok()) return in.Finish();
    const auto statistic = std::find_if(statistics.begin(), statistics.end(),
                                        [&](const auto& each) { return each->id() == id; });
    if (statistic == statistics.end()) return UnknownInState("statistic", id);
    (*statistic)->Decode(payload);
    TALLYMARK_RETURN_IF_ERROR(payload.Finish());
  }
  return absl::OkStatus();
}

}  // namespace

std::string State::Serialize() const {
  if (HasBufferedRows()) return State(*this).Serialize();
  const DefaultFloatMode mode;
  Encoder out;
  out.Unsigned(rows_);
  EncodeRejections(rejected_, out);
  EncodeStatistics(statistics(), out);
  return Seal({config_->task().name, config_->encoded + std::move(out).Finish()});
}

absl::StatusOr<State> State::Parse(const TaskInfo& task, std::string_view bytes) {
  const absl::StatusOr<std::string_view> body = UnsealAs(task.name, bytes);
  if (!body.ok()) return body.status();
  Decoder in(*body);
  absl::StatusOr<State> state = Create(Config::Decode(task, in));
  if (!state.ok()) return state;

  const DefaultFloatMode mode;
  state->rows_ = in.Unsigned();
  if (state->rows_ > kMaxCount) in.Fail("a count is out of range");
  TALLYMARK_RETURN_IF_ERROR(DecodeRejections(in, state->rejected_));
  TALLYMARK_RETURN_IF_ERROR(DecodeStatistics(in, state->mutable_statistics()));
  TALLYMARK_RETURN_IF_ERROR(in.Finish());

  if (const std::optional<std::string_view> id = state->ImpossibleStatistic()) {
    return DamagedState(
        Cat("its statistic ", *id, " cannot be that of ", Counted(state->rows_, "row")));
  }
  // One comparison stands for every rule on order, repeats, gaps and padding.
  if (state->Serialize() != bytes) return DamagedState("its encoding is not the canonical one");
  return state;
}

}  // namespace tallymark::internal
