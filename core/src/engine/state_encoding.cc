// The body of an accumulator's state, as docs/reference/format.md specifies it.

#include <algorithm>
#include <map>
#include <memory>

#include "engine/config.h"
#include "engine/settings.h"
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

std::string EncodeBody(const Config& config, std::string_view options, uint64_t rows,
                       const Rejections& rejected, uint64_t clipped, const Statistics& statistics) {
  Encoder out;
  out.Append(options);
  out.Unsigned(rows);
  EncodeRejections(rejected, out);
  if (config.settings.ignore) out.Unsigned(rejected.ignored);
  if (config.settings.clip) out.Unsigned(clipped);
  if (config.task().estimate == Estimate::kBeside) out.Unsigned(rejected.estimated);
  EncodeStatistics(statistics, out);
  return std::move(out).Finish();
}

// Reads the options at the start of a body, and leaves `in` at what follows them. The states in a
// container all start alike, so they share one Config, which is decoded once.
absl::StatusOr<std::shared_ptr<const Config>> DecodeConfig(const EarlierParts& earlier,
                                                           const TaskInfo& task,
                                                           std::string_view body, Decoder& in) {
  if (const Config* first = earlier.with_edges.get();
      first != nullptr && &first->task() == &task &&
      body.starts_with(first->encoded_without_edges)) {
    in = Decoder(body.substr(first->encoded_without_edges.size()));
    return earlier.with_edges;
  }
  thread_local std::weak_ptr<const Config> latest;
  std::shared_ptr<const Config> config = latest.lock();
  if (config != nullptr && &config->task() == &task && body.starts_with(config->encoded)) {
    in = Decoder(body.substr(config->encoded.size()));
    return config;
  }
  TALLYMARK_ASSIGN_OR_RETURN(decoded, Config::Decode(task, in));
  latest = config = std::make_shared<const Config>(std::move(decoded));
  return config;
}

// How a state with this Config starts, after those parts.
std::string_view OptionsAfter(EarlierParts& earlier, const std::shared_ptr<const Config>& config) {
  if (config->settings.edges == nullptr) return config->encoded;
  if (earlier.with_edges == config ||
      (earlier.with_edges != nullptr && earlier.with_edges->encoded == config->encoded))
    return config->encoded_without_edges;
  earlier.with_edges = config;
  return config->encoded;
}

}  // namespace

std::string State::Serialize() const {
  EarlierParts none;
  return SerializeAfter(none);
}

std::string State::SerializeAfter(EarlierParts& earlier) const {
  if (HasBufferedRows()) {
    State flushed = *this;
    flushed.Compact();
    return flushed.SerializeAfter(earlier);
  }
  const DefaultFloatMode mode;
  return Seal({config_->task().name, EncodeBody(*config_, OptionsAfter(earlier, config_), rows_,
                                                rejected_, clipped_, statistics())});
}

absl::StatusOr<State> State::Parse(const TaskInfo& task, std::string_view bytes) {
  EarlierParts none;
  return ParseAfter(none, task, bytes);
}

absl::StatusOr<State> State::ParseAfter(EarlierParts& earlier, const TaskInfo& task,
                                        std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(task.name, bytes));
  Decoder in(body);
  TALLYMARK_ASSIGN_OR_RETURN(config, DecodeConfig(earlier, task, body, in));
  absl::StatusOr<State> state = State(config);

  const DefaultFloatMode mode;
  state->rows_ = in.Unsigned();
  if (state->rows_ > kMaxCount) in.Fail("a count is out of range");
  TALLYMARK_RETURN_IF_ERROR(DecodeRejections(in, state->rejected_));
  if (config->settings.ignore) state->rejected_.ignored = in.Unsigned();
  if (config->settings.clip) state->clipped_ = in.Unsigned();
  if (task.estimate == Estimate::kBeside) state->rejected_.estimated = in.Unsigned();
  if (state->rejected_.ignored > kMaxCount || state->rejected_.estimated > kMaxCount ||
      state->clipped_ > state->rows_)
    in.Fail("a count is out of range");
  TALLYMARK_RETURN_IF_ERROR(DecodeStatistics(in, state->mutable_statistics()));
  TALLYMARK_RETURN_IF_ERROR(in.Finish());

  if (const std::optional<std::string_view> id = state->ImpossibleStatistic()) {
    return DamagedState(
        Cat("its statistic ", *id, " cannot be that of ", Counted(state->rows_, "row")));
  }
  // One comparison stands for every rule on order, repeats, gaps and padding. An envelope that
  // opens has only one encoding.
  if (EncodeBody(*config, OptionsAfter(earlier, config), state->rows_, state->rejected_,
                 state->clipped_, state->statistics()) != body)
    return DamagedState("its encoding is not the canonical one");
  return state;
}

}  // namespace tallymark::internal
