find_package(CLI11 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# All but main, so that the fuzzers can link it.
add_library(tallymark_commands STATIC
  analysis.cc console.cc eval.cc files.cc flags.cc server.cc watch.cc)
target_include_directories(tallymark_commands PUBLIC ..)
tallymark_compile_apart(flags.cc server.cc)
target_compile_definitions(tallymark_commands PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_commands
  PUBLIC tallymark::readers tallymark::render
  PRIVATE tallymark::prometheus CLI11::CLI11 PkgConfig::httplib)

add_executable(tallymark_cli main.cc)
set_target_properties(tallymark_cli PROPERTIES
  OUTPUT_NAME tallymark RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tallymark_cli PRIVATE tallymark_commands)
install(TARGETS tallymark_cli)
