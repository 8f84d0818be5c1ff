find_package(FastFloat CONFIG REQUIRED)
find_package(Iconv REQUIRED)
find_package(simdjson CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
tallymark_library(readers ${sources})
target_include_directories(tallymark_readers PRIVATE ..)
target_link_libraries(tallymark_readers PUBLIC tallymark::streams
  PRIVATE absl::flat_hash_set Iconv::Iconv simdjson::simdjson ZLIB::ZLIB zstd::libzstd_shared
    $<BUILD_INTERFACE:FastFloat::fast_float>)
