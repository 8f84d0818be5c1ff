#include "dynamic/tally.h"

#include "dynamic/variants.h"

namespace tallymark {

using Windows = Windowed<AnyState>;

absl::StatusOr<Tally> Tally::Parse(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  return envelope.kind == Windows::kKind ? Wrap<Tally>(Windows::Parse(bytes))
                                         : Wrap<Tally>(AnyState::Parse(bytes));
}

void Tally::Add(const readers::Row& row) {
  if (auto* windows = std::get_if<Windows>(&held_)) {
    windows->Add(*row.time, SliceView(*row.key), AnyRow::Of(row));
  } else {
    std::get<AnyState>(held_).Add(SliceView(*row.key), AnyRow::Of(row));
  }
}

void Tally::Reject(const readers::Row& row, Rejection reason) {
  std::visit([&](auto& held) { RejectIn(held, row, reason); }, held_);
}

absl::Status Tally::Merge(const Tally& other) {
  if (held_.index() == other.held_.index()) return MergeAlike(held_, other.held_);
  return absl::FailedPreconditionError(
      "the states differ in layout: only one has time windows (--window)");
}

absl::StatusOr<Tally> Tally::Narrow(const std::vector<std::string>& metrics) const {
  return std::visit([&](const auto& held) { return Wrap<Tally>(held.Narrow(metrics)); }, held_);
}

std::string Tally::Serialize() const {
  return std::visit([](const auto& held) { return held.Serialize(); }, held_);
}

absl::Status Tally::ForEachWindow(absl::FunctionRef<void(Window<AnyState>)> visit) const {
  constexpr size_t kAlwaysListed = 20'000;
  constexpr size_t kBytesForEachMore = 4;
  const auto* windows = std::get_if<Windows>(&held_);
  if (windows == nullptr) return absl::OkStatus();
  size_t parts = 0;
  std::optional<size_t> limit;
  for (absl::Time end = absl::InfinitePast();;) {
    std::optional<Window<AnyState>> window = windows->NextOpenWindow(end);
    if (!window) return absl::OkStatus();
    const auto* slices = window->state.slices();
    parts += 1 + (slices != nullptr ? slices->slice_count() : 0);
    if (parts > kAlwaysListed && !limit)
      limit = kAlwaysListed + Serialize().size() / kBytesForEachMore;
    if (limit && parts > *limit) {
      return absl::ResourceExhaustedError(internal::Cat(
          "there are more windows to list, counting any slices of them, than the limit of ", *limit,
          "; choose a longer step"));
    }
    end = window->end;
    visit(*std::move(window));
  }
}

absl::StatusOr<Result> Tally::Compute() const {
  return Read([](const AnyAccumulator& each) { return absl::StatusOr<Report>(each.Compute()); });
}

Tally Tally::Empty() const {
  return std::visit([](const auto& held) { return Tally(held.Empty()); }, held_);
}

uint64_t Tally::rows() const {
  return std::visit([](const auto& held) { return held.rows(); }, held_);
}

Rejections Tally::rejected() const {
  return std::visit([](const auto& held) { return held.rejected(); }, held_);
}

AnyState Tally::Total() const {
  const auto* windows = std::get_if<Windows>(&held_);
  return windows != nullptr ? windows->Total() : std::get<AnyState>(held_);
}

void RejectIn(AnyState& state, const readers::Row& row, Rejection reason) {
  row.key ? state.Reject(SliceView(*row.key), reason) : state.Reject(reason);
}

void RejectIn(Windows& windows, const readers::Row& row, Rejection reason) {
  // Without a time it is in no window, and Windowed counts it apart from them.
  row.key ? windows.Reject(row.time.value_or(absl::InfinitePast()), SliceView(*row.key), reason)
          : windows.Reject(reason);
}

}  // namespace tallymark
