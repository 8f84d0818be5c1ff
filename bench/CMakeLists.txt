find_package(benchmark CONFIG REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

# The peers get their best settings. Tallymark is measured as it ships.
add_library(bench_peers OBJECT boost_loops.cc)
target_compile_options(bench_peers PRIVATE -O3 -march=native -ffp-contract=fast)
target_link_libraries(bench_peers PRIVATE Boost::headers)

add_executable(tallymark_bench accumulator_bench.cc main.cc memory_bench.cc rows.cc streams_bench.cc)
target_sources(tallymark_bench PRIVATE reading_bench.cc)
target_link_libraries(tallymark_bench PRIVATE bench_peers tallymark::streams benchmark::benchmark)

add_executable(alerts_simulation alerts_simulation.cc)
target_link_libraries(alerts_simulation PRIVATE tallymark::streams)

if(TALLYMARK_BUILD_STORE AND TALLYMARK_BUILD_PROMETHEUS)
  find_package(SQLite3 REQUIRED)
  find_package(PostgreSQL REQUIRED)
  add_executable(store_bench bulk_insert.cc rows.cc store_bench.cc)
  target_link_libraries(store_bench
    PRIVATE tallymark::store tallymark::prometheus SQLite::SQLite3 PostgreSQL::PostgreSQL)
endif()

add_executable(clusters_simulation clusters_simulation.cc)
target_link_libraries(clusters_simulation PRIVATE tallymark::core)
