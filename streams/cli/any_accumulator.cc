#include "cli/any_accumulator.h"

#include "tallymark/encoding.h"
#include "tallymark/internal/status.h"

namespace tallymark::cli {

using internal::Cat;

absl::StatusOr<AnyAccumulator> AnyAccumulator::Parse(std::string_view bytes) {
  TALLYMARK_ASSIGN_OR_RETURN(envelope, Unseal(bytes));
  if (envelope.kind == Name(Task::kRegression)) return From(Regression::Parse(bytes));
  if (envelope.kind == Name(Task::kBinary)) return From(Binary::Parse(bytes));
  return absl::UnimplementedError(
      Cat("the state is too new: its kind ", internal::Quoted(envelope.kind), " is unknown here"));
}

bool AnyAccumulator::Add(double truth, double prediction, double weight) {
  return std::visit([&](auto& held) { return held.Add(truth, prediction, weight); }, held_);
}

std::optional<Rejection> AnyAccumulator::Check(double truth, double prediction,
                                               double weight) const {
  return std::visit([&](const auto& held) { return held.Check(truth, prediction, weight); }, held_);
}

void AnyAccumulator::Reject(Rejection reason) {
  std::visit([&](auto& held) { held.Reject(reason); }, held_);
}

absl::Status AnyAccumulator::Merge(const AnyAccumulator& other) {
  if (held_.index() != other.held_.index()) {
    return absl::FailedPreconditionError(Cat("the states differ in task: ", Name(settings().task),
                                             " and ", Name(other.settings().task)));
  }
  return std::visit([&]<class Held>(Held& held) { return held.Merge(std::get<Held>(other.held_)); },
                    held_);
}

absl::StatusOr<AnyAccumulator> AnyAccumulator::Narrow(
    const std::vector<std::string>& metrics) const {
  return std::visit([&](const auto& held) { return From(held.Narrow(metrics)); }, held_);
}

Report AnyAccumulator::Compute() const {
  return std::visit([](const auto& held) { return held.Compute(); }, held_);
}

std::string AnyAccumulator::Serialize() const {
  return std::visit([](const auto& held) { return held.Serialize(); }, held_);
}

const Settings& AnyAccumulator::settings() const {
  return std::visit([](const auto& held) -> const Settings& { return held.settings(); }, held_);
}

}  // namespace tallymark::cli
