#include "cli/any_accumulator.h"

#include "cli/variants.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {

using internal::Cat;

absl::StatusOr<AnyAccumulator> AnyAccumulator::Parse(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  if (envelope.kind == Name(Task::kRegression))
    return Wrap<AnyAccumulator>(Regression::Parse(bytes));
  if (envelope.kind == Name(Task::kBinary)) return Wrap<AnyAccumulator>(Binary::Parse(bytes));
  if (envelope.kind == Name(Task::kMulticlass))
    return Wrap<AnyAccumulator>(Multiclass::Parse(bytes));
  return absl::UnimplementedError(Cat("the state is too new, or not one that merges: its kind is ",
                                      internal::Quoted(envelope.kind)));
}

bool AnyAccumulator::Add(const AnyRow& row) {
  return std::visit(
      [&]<class Held>(Held& held) {
        return std::get<typename Held::Row>(row.held).Apply(
            [&](const auto&... values) { return held.Add(values...); });
      },
      held_);
}

std::optional<Rejection> AnyAccumulator::Check(const AnyRow& row) const {
  return std::visit(
      [&]<class Held>(const Held& held) -> std::optional<Rejection> {
        const auto* own = std::get_if<typename Held::Row>(&row.held);
        if (own == nullptr) return Rejection::kMalformed;
        return own->Apply([&](const auto&... values) { return held.Check(values...); });
      },
      held_);
}

void AnyAccumulator::Reject(Rejection reason) {
  std::visit([&](auto& held) { held.Reject(reason); }, held_);
}

absl::Status AnyAccumulator::Merge(const AnyAccumulator& other) {
  if (held_.index() != other.held_.index()) {
    return internal::StatesDiffer("task", Name(settings().task), Name(other.settings().task));
  }
  return MergeAlike(held_, other.held_);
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

}  // namespace tallymark::cli
