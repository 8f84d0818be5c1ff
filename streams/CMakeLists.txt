find_package(absl CONFIG REQUIRED)

tallymark_library(streams src/state_file.cc)
target_link_libraries(tallymark_streams PUBLIC tallymark::core PRIVATE absl::cleanup)

if(TALLYMARK_BUILD_CLI)
  add_subdirectory(readers)
  add_subdirectory(cli)
endif()
