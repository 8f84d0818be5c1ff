#ifndef TALLYMARK_MPI_H_
#define TALLYMARK_MPI_H_

// Merges one state from each rank, with the bytes of a single pass.
//
//   absl::StatusOr<tallymark::Binary> all = tallymark::mpi::AllReduce(local, MPI_COMM_WORLD);
//
// These are collective: every rank of the communicator must call them. They take
// any Mergeable state, whatever its size, in log2(ranks) rounds, and never touch
// the caller's own messages.
//
// If one rank's state has other options or is of another type, every rank gets the
// same error, which names that rank. A rank that could not make its state passes
// its failed StatusOr in its place, to the same effect. If MPI itself fails under
// MPI_ERRORS_RETURN, or std::bad_alloc is thrown, other ranks may still be waiting:
// call MPI_Abort.

#include <mpi.h>

#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "tallymark/internal/status.h"
#include "tallymark/mergeable.h"

namespace tallymark {
namespace internal {

// What the tree needs of one rank's state.
struct MpiPart {
  absl::Status status;
  absl::FunctionRef<absl::Status(std::string_view)> merge;
  absl::FunctionRef<std::string()> serialize;
};

// Gives the bytes of the total to the root or, without one, to every rank. The
// others get an empty string.
absl::StatusOr<std::string> MpiReduce(const MpiPart& part, std::optional<int> root, MPI_Comm comm);

template <Mergeable State>
absl::StatusOr<State> MpiReduce(absl::StatusOr<State> state, std::optional<int> root,
                                MPI_Comm comm) {
  const auto merge = [&](std::string_view bytes) {
    const absl::StatusOr<State> other = State::Parse(bytes);
    return other.ok() ? state->Merge(*other) : other.status();
  };
  const auto serialize = [&] { return state->Serialize(); };
  TALLYMARK_ASSIGN_OR_RETURN(total, MpiReduce({state.status(), merge, serialize}, root, comm));
  if (total.empty()) return state->Empty();
  return State::Parse(total);
}

}  // namespace internal

namespace mpi {

// The total at `root`, and a state without rows at every other rank.
template <Mergeable State>
absl::StatusOr<State> Reduce(const absl::StatusOr<State>& local, int root, MPI_Comm comm) {
  return internal::MpiReduce(local, root, comm);
}

template <Mergeable State>
absl::StatusOr<State> Reduce(const State& local, int root, MPI_Comm comm) {
  return internal::MpiReduce<State>(local, root, comm);
}

// The total at every rank.
template <Mergeable State>
absl::StatusOr<State> AllReduce(const absl::StatusOr<State>& local, MPI_Comm comm) {
  return internal::MpiReduce(local, std::nullopt, comm);
}

template <Mergeable State>
absl::StatusOr<State> AllReduce(const State& local, MPI_Comm comm) {
  return internal::MpiReduce<State>(local, std::nullopt, comm);
}

}  // namespace mpi
}  // namespace tallymark

#endif  // TALLYMARK_MPI_H_
