find_package(SQLite3 3.24 REQUIRED)
find_package(PostgreSQL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
tallymark_library(store ${sources})
target_include_directories(tallymark_store PRIVATE .. ../src)
target_link_libraries(tallymark_store
  PUBLIC tallymark::streams
  PRIVATE SQLite::SQLite3 PostgreSQL::PostgreSQL absl::cleanup absl::flat_hash_map)
