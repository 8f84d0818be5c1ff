find_package(FastFloat CONFIG REQUIRED)
find_package(simdjson CONFIG REQUIRED)
# libcsv is under the LGPL, so it is linked dynamically, and into the command alone.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY ${CMAKE_SHARED_LIBRARY_PREFIX}csv${CMAKE_SHARED_LIBRARY_SUFFIX} REQUIRED)

add_library(tallymark_readers STATIC
  cells.cc csv_reader.cc csv_splitter.cc json_reader.cc labels.cc line_reader.cc record_reader.cc
  row_decoder.cc times.cc)
target_include_directories(tallymark_readers PUBLIC ..)
target_include_directories(tallymark_readers SYSTEM PUBLIC ${CSV_INCLUDE_DIR})
target_link_libraries(tallymark_readers
  PUBLIC tallymark::streams PRIVATE ${CSV_LIBRARY} FastFloat::fast_float simdjson::simdjson)
