find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)

add_executable(tallymark_cli
  accumulator_flags.cc alerts.cc checkpoint.cc compare.cc console.cc count_monitor.cc curve.cc eval.cc
  files.cc flag_values.cc flags.cc format.cc format_csv.cc format_json.cc format_table.cc input.cc
  label_file.cc main.cc merge.cc metrics.cc plain_rows.cc report.cc server.cc sheet.cc source.cc
  threshold.cc
  time_monitor.cc watch.cc page/chart.cc page/charts.cc page/classification.cc page/headlines.cc
  page/html.cc page/page.cc page/tables.cc)
tallymark_compile_apart(flags.cc server.cc)
set_target_properties(tallymark_cli PROPERTIES
  OUTPUT_NAME tallymark RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(tallymark_cli PRIVATE TALLYMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tallymark_cli PRIVATE
  tallymark_dynamic tallymark_readers tallymark::prometheus absl::flat_hash_map absl::str_format
  CLI11::CLI11
  nlohmann_json::nlohmann_json PkgConfig::httplib)
install(TARGETS tallymark_cli)
