find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_executable(tallymark_cli
  any_accumulator.cc console.cc eval.cc flags.cc format_csv.cc format_json.cc format_table.cc
  input.cc main.cc merge.cc metrics.cc)
set_target_properties(tallymark_cli PROPERTIES
  OUTPUT_NAME tallymark RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(tallymark_cli PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_cli PRIVATE
  tallymark_readers absl::str_format CLI11::CLI11 nlohmann_json::nlohmann_json)
install(TARGETS tallymark_cli)
