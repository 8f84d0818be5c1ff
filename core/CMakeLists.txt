find_package(absl CONFIG REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(hwy 1.0 CONFIG REQUIRED)

# A task's folder needs no mention here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cc)
tallymark_library(core ${sources})
tallymark_compile_apart(src/kernels/pair_counts.cc src/kernels/ranks.cc
  src/kernels/selection.cc src/kernels/summation.cc src/kernels/terms.cc)
set_source_files_properties(src/kernels/selection.cc src/kernels/summation.cc src/kernels/terms.cc
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-funroll-loops>)
target_include_directories(tallymark_core PRIVATE src)
target_link_libraries(tallymark_core
  PUBLIC absl::flat_hash_map absl::function_ref absl::inlined_vector absl::int128 absl::status absl::statusor
    absl::strings Boost::headers
  PRIVATE absl::str_format hwy::hwy hwy::hwy_contrib)

# Kernels keep vectors in arrays, which sizeless vector types do not allow.
target_compile_definitions(tallymark_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
