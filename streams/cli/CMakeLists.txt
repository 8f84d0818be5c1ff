find_package(CLI11 CONFIG REQUIRED)
include(httplib.cmake)

# All but main, so that the fuzzers can link it.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
add_library(tallymark_commands STATIC ${sources})
target_include_directories(tallymark_commands PUBLIC ..)
tallymark_compile_apart(flags.cc server.cc)
target_compile_definitions(tallymark_commands PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_commands
  PUBLIC tallymark::readers tallymark::render tallymark::store
  PRIVATE tallymark::prometheus CLI11::CLI11 tallymark_httplib)

add_executable(tallymark_cli main.cc)
set_target_properties(tallymark_cli PROPERTIES
  OUTPUT_NAME tallymark RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tallymark_cli PRIVATE tallymark_commands)
install(TARGETS tallymark_cli)
