set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

tallymark_library(mpi mpi.cc)
target_link_libraries(tallymark_mpi PUBLIC tallymark::streams MPI::MPI_CXX PRIVATE absl::cleanup)
