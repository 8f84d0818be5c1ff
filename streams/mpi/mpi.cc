// A binomial tree. Each rank sends its parent either the bytes of its subtree or
// the first failure in it, so all ranks make the same calls whatever goes wrong.
// The root then tells everyone how it ended.

#include "tallymark/mpi.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <exception>

#include "absl/cleanup/cleanup.h"

namespace tallymark::internal {
namespace {

using Outcome = absl::StatusOr<std::string>;

// MPI counts in int.
constexpr size_t kMostBytesAtOnce = size_t{1} << 30;

absl::Status Checked(int code) {
  if (code == MPI_SUCCESS) return absl::OkStatus();
  std::array<char, MPI_MAX_ERROR_STRING> text = {};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  return absl::InternalError(Cat("MPI failed: ", text.data()));
}

// Passes an outcome between ranks. move(data, count) sends, receives or
// broadcasts that many bytes, and the receiver's `outcome` is replaced.
template <class Move>
absl::Status Pass(Outcome& outcome, Move move) {
  std::string text(Message(outcome.status()));
  if (outcome.ok()) text.swap(*outcome);
  std::array<uint64_t, 2> head = {static_cast<uint64_t>(outcome.status().code()), text.size()};
  TALLYMARK_RETURN_IF_ERROR(Checked(move(head.data(), sizeof head)));
  text.resize(head[1]);
  for (size_t at = 0; at < text.size(); at += kMostBytesAtOnce) {
    TALLYMARK_RETURN_IF_ERROR(
        Checked(move(&text[at], static_cast<int>(std::min(kMostBytesAtOnce, text.size() - at)))));
  }
  if (head[0] == 0) {
    outcome = std::move(text);
  } else {
    outcome = absl::Status(static_cast<absl::StatusCode>(head[0]), text);
  }
  return absl::OkStatus();
}

// An exception on one rank would leave the others waiting.
template <class Function>
auto Guarded(Function function) -> decltype(function()) {
  try {
    return function();
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  } catch (...) {
    return absl::InternalError("the state threw an exception");
  }
}

absl::Status AgreeOnRoot(std::optional<int> root, int ranks, MPI_Comm comm) {
  const int64_t named = root ? *root : INT64_MAX;
  std::array<int64_t, 2> extremes = {named, -named};
  TALLYMARK_RETURN_IF_ERROR(
      Checked(MPI_Allreduce(MPI_IN_PLACE, extremes.data(), 2, MPI_INT64_T, MPI_MAX, comm)));
  if (extremes[0] != -extremes[1])
    return absl::InvalidArgumentError(
        "the ranks name different roots, or mix Reduce and AllReduce");
  if (root && (*root < 0 || *root >= ranks))
    return absl::InvalidArgumentError(
        Cat("the root ", *root, " is not one of the ", ranks, " ranks"));
  return absl::OkStatus();
}

}  // namespace

Outcome MpiReduce(const MpiPart& part, std::optional<int> root, MPI_Comm comm) {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (started == 0 || finished != 0) return absl::FailedPreconditionError("MPI is not running");
  MPI_Comm own = MPI_COMM_NULL;
  TALLYMARK_RETURN_IF_ERROR(Checked(MPI_Comm_dup(comm, &own)));
  const absl::Cleanup free_own = [&] { MPI_Comm_free(&own); };
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(own, &rank);
  MPI_Comm_size(own, &ranks);
  TALLYMARK_RETURN_IF_ERROR(AgreeOnRoot(root, ranks, own));

  // Places in the tree count from its top.
  const int top = root.value_or(0);
  const int64_t place = (int64_t{rank} - top + ranks) % ranks;
  const auto rank_at = [&](int64_t other) { return static_cast<int>((other + top) % ranks); };
  absl::Status status = InContext(Cat("rank ", rank), part.status);
  int64_t step = 1;
  for (; step < ranks && (place & step) == 0; step *= 2) {
    if (place + step >= ranks) continue;
    const int child = rank_at(place + step);
    Outcome theirs = std::string();
    TALLYMARK_RETURN_IF_ERROR(Pass(theirs, [&](void* data, int count) {
      return MPI_Recv(data, count, MPI_BYTE, child, 0, own, MPI_STATUS_IGNORE);
    }));
    status.Update(theirs.status());
    if (!status.ok()) continue;
    status = InContext(Cat("cannot merge ranks ", rank, " and ", child),
                       Guarded([&] { return part.merge(*theirs); }));
  }

  Outcome ours = Guarded([&] { return status.ok() ? Outcome(part.serialize()) : Outcome(status); });
  if (place != 0) {
    TALLYMARK_RETURN_IF_ERROR(Pass(ours, [&](void* data, int count) {
      return MPI_Send(data, count, MPI_BYTE, rank_at(place - step), 0, own);
    }));
  }
  // Without a root, the total itself is what everyone is told.
  Outcome verdict = ours.ok() ? Outcome(std::string()) : Outcome(ours.status());
  Outcome& told = root ? verdict : ours;
  TALLYMARK_RETURN_IF_ERROR(Pass(
      told, [&](void* data, int count) { return MPI_Bcast(data, count, MPI_BYTE, top, own); }));
  return std::move(place == 0 ? ours : told);
}

}  // namespace tallymark::internal
