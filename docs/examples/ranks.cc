#include <tallymark/binary.h>
#include <tallymark/mpi.h>

#include <iostream>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  tallymark::Binary local;
  local.Add(rank % 2, 0.2 * (rank % 5));  // each rank adds its own rows
  const absl::StatusOr<tallymark::Binary> all = tallymark::mpi::AllReduce(local, MPI_COMM_WORLD);
  if (!all.ok()) std::cerr << all.status() << '\n';  // the same on every rank

  if (all.ok() && rank == 0) std::cout << all->Compute().Get("roc_auc").value_or(0.5) << '\n';
  MPI_Finalize();
  return all.ok() ? 0 : 1;
}
