find_package(absl CONFIG REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(hwy 1.0 CONFIG REQUIRED)

tallymark_library(core
  src/analysis/comparison.cc
  src/analysis/curves.cc
  src/analysis/drift.cc
  src/analysis/snapshot.cc
  src/analysis/threshold_search.cc
  src/analysis/thresholds.cc
  src/engine/binary.cc
  src/engine/class_screening.cc
  src/engine/column.cc
  src/engine/config.cc
  src/engine/multiclass.cc
  src/engine/options.cc
  src/engine/paired.cc
  src/engine/regression.cc
  src/engine/rows.cc
  src/engine/screening.cc
  src/engine/settings.cc
  src/engine/settings_encoding.cc
  src/engine/state.cc
  src/engine/state_encoding.cc
  src/exact/dyadic.cc
  src/exact/exact_sum.cc
  src/format/encoding.cc
  src/format/text.cc
  src/kernels/selection.cc
  src/kernels/summation.cc
  src/kernels/term_by_term.cc
  src/kernels/terms.cc
  src/metrics/areas.cc
  src/metrics/bounded.cc
  src/metrics/class_margins.cc
  src/metrics/confusion_metrics.cc
  src/metrics/cuts.cc
  src/metrics/error_quantiles.cc
  src/metrics/formulas.cc
  src/metrics/intervals.cc
  src/metrics/metric.cc
  src/metrics/multiclass_metrics.cc
  src/metrics/paired_metrics.cc
  src/metrics/regression_metrics.cc
  src/metrics/report.cc
  src/metrics/sampling.cc
  src/metrics/score_metrics.cc
  src/metrics/separation.cc
  src/statistics/bin_table.cc
  src/statistics/binary_statistics.cc
  src/statistics/block.cc
  src/statistics/budgeted_histogram.cc
  src/statistics/calibration.cc
  src/statistics/class_confusion.cc
  src/statistics/class_scores.cc
  src/statistics/deviances.cc
  src/statistics/fixed_weight.cc
  src/statistics/loss_statistics.cc
  src/statistics/losses.cc
  src/statistics/regression_statistics.cc
  src/statistics/statistic.cc
  src/statistics/workspace.cc)
tallymark_compile_apart(
  src/engine/binary.cc src/engine/multiclass.cc src/engine/paired.cc src/engine/regression.cc
  src/kernels/selection.cc src/kernels/summation.cc src/kernels/terms.cc)
set_source_files_properties(src/kernels/selection.cc src/kernels/summation.cc src/kernels/terms.cc
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-funroll-loops>)
target_include_directories(tallymark_core PRIVATE src)
target_link_libraries(tallymark_core
  PUBLIC absl::flat_hash_map absl::inlined_vector absl::int128 absl::status absl::statusor
    absl::strings Boost::headers
  PRIVATE absl::str_format hwy::hwy)

# Kernels keep vectors in arrays, which sizeless vector types do not allow.
target_compile_definitions(tallymark_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
