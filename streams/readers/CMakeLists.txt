find_package(FastFloat CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(simdjson CONFIG REQUIRED)
# libcsv is under the LGPL, so it is linked dynamically, and into the command alone.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY ${CMAKE_SHARED_LIBRARY_PREFIX}csv${CMAKE_SHARED_LIBRARY_SUFFIX} REQUIRED)

# Values from text, which the Python package needs too.
add_library(tallymark_cells STATIC cells.cc labels.cc times.cc)
target_include_directories(tallymark_cells PUBLIC ..)
target_link_libraries(tallymark_cells PUBLIC tallymark::streams PRIVATE FastFloat::fast_float)

add_library(tallymark_readers STATIC
  csv_header.cc csv_reader.cc csv_splitter.cc json_reader.cc line_reader.cc plain_scanner.cc
  record_reader.cc row_decoder.cc time_format.cc transcoder.cc)
target_include_directories(tallymark_readers SYSTEM PUBLIC ${CSV_INCLUDE_DIR})
target_link_libraries(tallymark_readers
  PUBLIC tallymark_cells absl::flat_hash_set Iconv::Iconv
  PRIVATE ${CSV_LIBRARY} FastFloat::fast_float simdjson::simdjson)
