find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
tallymark_library(render ${sources})
target_include_directories(tallymark_render PRIVATE ..)
target_compile_definitions(tallymark_render PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_render PUBLIC tallymark::streams
  PRIVATE absl::str_format $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
