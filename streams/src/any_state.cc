#include "any_state.h"

namespace tallymark::internal {
namespace {

absl::Status LayoutsDiffer() {
  return absl::FailedPreconditionError("the states differ in layout: only one has slices (`by`)");
}

absl::Status ReplaceIn(AnyAccumulator& state, const AnyAccumulator& removed,
                       const AnyAccumulator& added) {
  AnyAccumulator corrected = state;
  TALLYMARK_RETURN_IF_ERROR(RunningState::Replace(StateAccess::Of<AnyAccumulator>(corrected),
                                                  AccumulatorView(removed).state(),
                                                  AccumulatorView(added).state()));
  state = std::move(corrected);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<AnyState> AnyState::Parse(std::string_view bytes) {
  EarlierParts none;
  return ParseAfter(none, bytes);
}

absl::StatusOr<AnyState> AnyState::ParseAfter(EarlierParts& earlier, std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  return envelope.kind == Slices::kKind
             ? Wrap<AnyState>(Slices::ParseAfter(earlier, bytes))
             : Wrap<AnyState>(AnyAccumulator::ParseAfter(earlier, bytes));
}

std::optional<Rejection> AnyState::Check(const AnyRow& row) const {
  return std::visit([&](const auto& held) { return held.Check(row); }, held_);
}

void AnyState::Reject(Rejection reason) {
  std::visit([&](auto& held) { held.Reject(reason); }, held_);
}

void AnyState::Reject(const SliceView& key, Rejection reason) {
  if (auto* sliced = std::get_if<Slices>(&held_)) return sliced->Reject(key, reason);
  Reject(reason);
}

absl::Status AnyState::Merge(const AnyState& other) {
  if (held_.index() != other.held_.index()) return LayoutsDiffer();
  return whole() != nullptr ? whole()->Merge(*other.whole()) : slices()->Merge(*other.slices());
}

absl::Status AnyState::Replace(const AnyState& removed, const AnyState& added) {
  if (held_.index() != removed.held_.index() || held_.index() != added.held_.index())
    return LayoutsDiffer();
  if (whole() != nullptr) return ReplaceIn(*whole(), *removed.whole(), *added.whole());
  Slices corrected = *slices();
  const Slices& out = *removed.slices();
  const Slices& in = *added.slices();
  for (const Slices* other : {&out, &in})
    TALLYMARK_RETURN_IF_ERROR(
        Match(corrected.options(), {other->options().keys, corrected.options().max_slices}));
  TALLYMARK_RETURN_IF_ERROR(ReplaceIn(corrected.unkeyed_, out.unkeyed_, in.unkeyed_));
  TALLYMARK_RETURN_IF_ERROR(ReplaceIn(corrected.overflow_, out.overflow_, in.overflow_));
  const AnyAccumulator none = corrected.overflow_.Empty();
  for (const auto* slice : in.Sorted()) {
    if (!out.slices_.contains(slice->first))
      TALLYMARK_RETURN_IF_ERROR(corrected.SliceFor(slice->first)->Merge(slice->second));
  }
  for (const auto& [key, rows] : out.slices_) {
    const auto again = in.slices_.find(key);
    const AnyAccumulator& fixed = again != in.slices_.end() ? again->second : none;
    AnyAccumulator& slice = *corrected.SliceFor(key);
    const absl::Status status = ReplaceIn(slice, rows, fixed);
    // After a merge, a key that has a slice may have rows in the overflow too.
    if (absl::IsNotFound(status) && ReplaceIn(corrected.overflow_, rows, fixed).ok()) continue;
    TALLYMARK_RETURN_IF_ERROR(status);
    if (RowsSeen(slice) == 0) corrected.Erase(key);
  }
  corrected.counts_.Include(in);
  corrected.counts_.Exclude(out);
  *slices() = std::move(corrected);
  return absl::OkStatus();
}

void AnyState::MergeByKeys(const AnyState& other, std::span<const size_t> places) {
  if (whole() != nullptr) return MergeChecked(*whole(), other.Total());
  Slices& ours = *slices();
  const Slices& theirs = *other.slices();
  const bool is_same_key = ours.options().keys == theirs.options().keys;
  MergeChecked(ours.unkeyed_, theirs.unkeyed_);
  MergeChecked(ours.overflow_, theirs.overflow_);
  std::vector<std::string_view> values(places.size());
  for (const auto& [key, rows] : theirs.slices_) {
    for (size_t i = 0; i < places.size(); ++i) values[i] = key.values()[places[i]];
    MergeChecked(is_same_key ? *ours.SliceFor(key) : *ours.SliceFor(SliceView(values)), rows);
  }
  ours.counts_.Include(theirs);
}

void AnyState::SetMaxSlices(size_t max_slices) {
  if (Slices* sliced = slices())
    sliced->options_ =
        std::make_shared<const SliceOptions>(SliceOptions{sliced->options().keys, max_slices});
}

absl::StatusOr<AnyState> AnyState::Narrow(const std::vector<std::string>& metrics) const {
  return std::visit([&](const auto& held) { return Wrap<AnyState>(held.Narrow(metrics)); }, held_);
}

std::string AnyState::Serialize() const {
  EarlierParts none;
  return SerializeAfter(none);
}

std::string AnyState::SerializeAfter(EarlierParts& earlier) const {
  return std::visit([&](const auto& held) { return held.SerializeAfter(earlier); }, held_);
}

AnyAccumulator AnyState::Total() const {
  const auto* sliced = std::get_if<Slices>(&held_);
  return sliced != nullptr ? sliced->Total() : std::get<AnyAccumulator>(held_);
}

AnyState AnyState::Empty() const {
  return std::visit([](const auto& held) { return AnyState(held.Empty()); }, held_);
}

void AnyState::Compact() {
  std::visit([](auto& held) { held.Compact(); }, held_);
}

uint64_t AnyState::rows() const {
  return std::visit([](const auto& held) { return held.rows(); }, held_);
}

Rejections AnyState::rejected() const {
  return std::visit([](const auto& held) { return held.rejected(); }, held_);
}

Running<AnyState>::Running(const AnyState& like, Detail detail) {
  if (like.whole() != nullptr) whole_.emplace(*like.whole(), detail);
  if (like.slices() != nullptr) slices_.emplace(*like.slices(), detail);
}

void Running<AnyState>::Insert(int64_t place, const AnyState& part) {
  whole_ ? whole_->Insert(place, *part.whole()) : slices_->Insert(place, *part.slices());
}

void Running<AnyState>::Erase(int64_t place, const AnyState& part) {
  whole_ ? whole_->Erase(place, *part.whole()) : slices_->Erase(place, *part.slices());
}

void Running<AnyState>::MergeInto(AnyState& target) {
  whole_ ? whole_->MergeInto(*target.whole()) : slices_->MergeInto(*target.slices());
}

void Running<AnyState>::KeepSums(AnyState& state) {
  if (state.whole() != nullptr) Running<AnyAccumulator>::KeepSums(*state.whole());
  if (state.slices() != nullptr) Running<AnyState::Slices>::KeepSums(*state.slices());
}

bool Running<AnyState>::DependsOnOrder(const AnyState& state) {
  return state.slices() != nullptr && Running<AnyState::Slices>::DependsOnOrder(*state.slices());
}

}  // namespace tallymark::internal
