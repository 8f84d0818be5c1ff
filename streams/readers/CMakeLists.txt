find_package(FastFloat CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(simdjson CONFIG REQUIRED)
# libcsv is under the LGPL, so it is linked dynamically, and into tallymark::readers alone.
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY ${CMAKE_SHARED_LIBRARY_PREFIX}csv${CMAKE_SHARED_LIBRARY_SUFFIX} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
tallymark_library(readers ${sources})
target_include_directories(tallymark_readers PRIVATE ..)
target_include_directories(tallymark_readers SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(tallymark_readers PUBLIC tallymark::streams
  PRIVATE absl::flat_hash_set Iconv::Iconv ${CSV_LIBRARY} simdjson::simdjson
    $<BUILD_INTERFACE:FastFloat::fast_float>)
