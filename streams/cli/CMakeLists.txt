find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

# All but main, so that the fuzzers can link it.
add_library(tallymark_commands STATIC
  accumulator_flags.cc alerts.cc checkpoint.cc compare.cc console.cc count_monitor.cc curve.cc
  eval.cc files.cc flag_values.cc flags.cc format.cc format_csv.cc format_json.cc format_table.cc
  input.cc label_file.cc merge.cc metrics.cc plain_rows.cc progress.cc report.cc server.cc sheet.cc
  source.cc table_files.cc threshold.cc time_monitor.cc warnings.cc watch.cc page/chart.cc
  page/charts.cc page/classification.cc page/headlines.cc page/html.cc page/page.cc page/tables.cc)
tallymark_compile_apart(flags.cc server.cc)
target_compile_definitions(tallymark_commands PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_commands
  PUBLIC tallymark_dynamic tallymark_readers
  PRIVATE tallymark::prometheus absl::flat_hash_map absl::str_format CLI11::CLI11
    nlohmann_json::nlohmann_json PkgConfig::httplib)

add_executable(tallymark_cli main.cc)
set_target_properties(tallymark_cli PROPERTIES
  OUTPUT_NAME tallymark RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(tallymark_cli PRIVATE tallymark_commands)
install(TARGETS tallymark_cli)
