find_package(absl CONFIG REQUIRED)
find_package(Threads REQUIRED)

tallymark_library(streams
  src/label_join.cc src/slice_key.cc src/slice_options.cc src/state_file.cc src/window_grid.cc)
tallymark_compile_apart(src/label_join.cc)
target_link_libraries(tallymark_streams
  PUBLIC tallymark::core absl::node_hash_map absl::time Threads::Threads
  PRIVATE absl::btree absl::cleanup absl::hash)

if(TALLYMARK_BUILD_PROMETHEUS)
  add_subdirectory(prometheus)
endif()
if(TALLYMARK_BUILD_CLI)
  add_subdirectory(readers)
  add_subdirectory(dynamic)
  add_subdirectory(cli)
endif()
if(TALLYMARK_BUILD_MPI)
  add_subdirectory(mpi)
endif()
if(TALLYMARK_BUILD_PYTHON)
  add_subdirectory(python)
endif()
