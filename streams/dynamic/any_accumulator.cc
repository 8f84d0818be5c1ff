#include "dynamic/any_accumulator.h"

#include <boost/mp11/algorithm.hpp>

#include "dynamic/variants.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/status.h"

namespace tallymark {

using internal::Cat;

absl::StatusOr<AnyAccumulator> AnyAccumulator::Parse(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  std::optional<absl::StatusOr<AnyAccumulator>> parsed;
  boost::mp11::mp_for_each<boost::mp11::mp_transform<std::type_identity, Held>>(
      [&]<class One>(std::type_identity<One> /*unused*/) {
        if (envelope.kind == internal::KindOf(One::catalog()))
          parsed = Wrap<AnyAccumulator>(One::Parse(bytes));
      });
  if (parsed) return *std::move(parsed);
  return absl::UnimplementedError(Cat("the state is too new, or not one that merges: its kind is ",
                                      internal::Quoted(envelope.kind)));
}

bool AnyAccumulator::Add(const AnyRow& row) {
  return std::visit(
      [&]<class One>(One& held) {
        return std::get<typename One::Row>(row.held).Apply(
            [&](const auto&... values) { return held.Add(values...); });
      },
      held_);
}

std::optional<Rejection> AnyAccumulator::Check(const AnyRow& row) const {
  return std::visit(
      [&]<class One>(const One& held) -> std::optional<Rejection> {
        const auto* own = std::get_if<typename One::Row>(&row.held);
        if (own == nullptr) return Rejection::kMalformed;
        return own->Apply([&](const auto&... values) { return held.Check(values...); });
      },
      held_);
}

void AnyAccumulator::Reject(Rejection reason) {
  std::visit([&](auto& held) { held.Reject(reason); }, held_);
}

absl::Status AnyAccumulator::CheckSameTask(const AnyAccumulator& other) const {
  if (held_.index() == other.held_.index()) return absl::OkStatus();
  const auto kind = [](const auto& held) { return internal::KindOf(held.catalog()); };
  return internal::StatesDiffer("task", std::visit(kind, held_), std::visit(kind, other.held_));
}

absl::Status AnyAccumulator::Merge(const AnyAccumulator& other) {
  TALLYMARK_RETURN_IF_ERROR(CheckSameTask(other));
  return MergeAlike(held_, other.held_);
}

absl::Status AnyAccumulator::Subtract(const AnyAccumulator& other) {
  TALLYMARK_RETURN_IF_ERROR(CheckSameTask(other));
  return std::visit([&]<class One>(One& held) { return held.Subtract(std::get<One>(other.held_)); },
                    held_);
}

absl::StatusOr<AnyAccumulator> AnyAccumulator::Narrow(
    const std::vector<std::string>& metrics) const {
  return std::visit([&](const auto& held) { return Wrap<AnyAccumulator>(held.Narrow(metrics)); },
                    held_);
}

Report AnyAccumulator::Compute() const {
  return std::visit([](const auto& held) { return held.Compute(); }, held_);
}

std::string AnyAccumulator::Serialize() const {
  return std::visit([](const auto& held) { return held.Serialize(); }, held_);
}

AccumulatorView AnyAccumulator::view() const {
  return std::visit([](const auto& held) { return AccumulatorView(held); }, held_);
}

Sums AnyAccumulator::ComputeSums() const {
  return std::visit([](const auto& held) { return held.ComputeSums(); }, held_);
}

AnyAccumulator AnyAccumulator::Empty() const {
  return std::visit([](const auto& held) { return AnyAccumulator(held.Empty()); }, held_);
}

void AnyAccumulator::Compact() {
  std::visit([](auto& held) { held.Compact(); }, held_);
}

uint64_t AnyAccumulator::rows() const {
  return std::visit([](const auto& held) { return held.rows(); }, held_);
}

Rejections AnyAccumulator::rejected() const {
  return std::visit([](const auto& held) { return held.rejected(); }, held_);
}

const Settings& AnyAccumulator::settings() const {
  return std::visit([](const auto& held) -> const Settings& { return held.settings(); }, held_);
}

}  // namespace tallymark
