// One rank of tests/streams/cli/test_mpi.py. It reads its share of the files part0, part1
// and so on, and writes what each reduction gave it to NAME.RANK.

#include <fstream>

#include "tallymark/binary.h"
#include "tallymark/mpi.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

int main(int argc, char** argv) {
  using namespace tallymark;
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool last = rank == ranks - 1;
  const auto write = [&](const std::string& name, const auto& result) {
    std::ofstream(name + "." + std::to_string(rank), std::ios::binary)
        << (result.ok() ? result->Serialize() : result.status().ToString());
  };

  Binary plain = *Binary::Create({.bins = 100});
  auto nested = *Windowed<Sliced<Binary>>::Create({absl::Minutes(1), {}, absl::InfiniteDuration()},
                                                  *Sliced<Binary>::Create({{"k"}}, plain));
  for (int part = rank; part < std::stoi(argv[1]); part += ranks) {
    std::ifstream file("part" + std::to_string(part));
    std::string key;
    for (double label = 0, score = 0, time = 0; file >> label >> score >> key >> time;) {
      plain.Add(label, score);
      nested.Add(absl::UnixEpoch() + absl::Seconds(time), key, label, score);
    }
  }

  // The failures come first, so that the rest shows that they leave no trace.
  const std::string bytes = plain.Serialize();
  write("damaged", mpi::AllReduce(Binary::Parse(bytes.substr(0, bytes.size() - (last ? 1 : 0))),
                                  MPI_COMM_WORLD));
  write("options", mpi::Reduce(last ? Binary() : plain, 0, MPI_COMM_WORLD));
  if (last) {
    write("type", mpi::AllReduce(Regression(), MPI_COMM_WORLD));
  } else {
    write("type", mpi::AllReduce(plain, MPI_COMM_WORLD));
  }
  write("roots", mpi::Reduce(plain, rank, MPI_COMM_WORLD));
  write("no_root", mpi::Reduce(plain, ranks, MPI_COMM_WORLD));

  write("all", mpi::AllReduce(plain, MPI_COMM_WORLD));
  write("nested", mpi::AllReduce(nested, MPI_COMM_WORLD));
  write("to_last", mpi::Reduce(plain, ranks - 1, MPI_COMM_WORLD));
  MPI_Finalize();
}
