find_package(absl CONFIG REQUIRED)
find_package(Threads REQUIRED)

tallymark_library(streams
  src/label_join.cc src/slice_key.cc src/slice_options.cc src/state_file.cc src/window_grid.cc)
target_link_libraries(tallymark_streams
  PUBLIC tallymark::core absl::node_hash_map absl::time Threads::Threads
  PRIVATE absl::btree absl::cleanup absl::hash)

if(TALLYMARK_BUILD_PROMETHEUS)
  add_subdirectory(prometheus)
endif()
if(TALLYMARK_BUILD_CLI)
  add_subdirectory(readers)
  add_subdirectory(cli)
endif()
