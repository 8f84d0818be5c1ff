#include "any_state.h"

namespace tallymark::internal {

absl::StatusOr<AnyState> AnyState::Parse(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  return envelope.kind == Slices::kKind ? Wrap<AnyState>(Slices::Parse(bytes))
                                        : Wrap<AnyState>(AnyAccumulator::Parse(bytes));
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
  if (held_.index() != other.held_.index())
    return absl::FailedPreconditionError("the states differ in layout: only one has slices (`by`)");
  return whole() != nullptr ? whole()->Merge(*other.whole()) : slices()->Merge(*other.slices());
}

absl::StatusOr<AnyState> AnyState::Narrow(const std::vector<std::string>& metrics) const {
  return std::visit([&](const auto& held) { return Wrap<AnyState>(held.Narrow(metrics)); }, held_);
}

std::string AnyState::Serialize() const {
  return std::visit([](const auto& held) { return held.Serialize(); }, held_);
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
