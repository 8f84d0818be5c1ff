#ifndef TALLYMARK_PYTHON_VALUES_H_
#define TALLYMARK_PYTHON_VALUES_H_

// The engine's results as plain Python values, from which tallymark/_results.py
// makes its classes. All need the GIL.

#include <nanobind/nanobind.h>

#include "dynamic/result.h"
#include "tallymark/comparison.h"
#include "tallymark/slice_options.h"
#include "tallymark/window_options.h"

namespace tallymark::python {

// All that shapes a state.
struct Shape {
  Settings settings;
  std::vector<std::string_view> metrics;
  std::optional<SliceOptions> slices;
  std::optional<WindowOptions> windows;
};

// Bytes that are not UTF-8 come through as Python keeps them in file names.
nanobind::object ToPython(std::string_view text);
nanobind::object ToPython(const SliceKey& key);
nanobind::object ToPython(const Rejections& rejected);
nanobind::object ToPython(const Report& report);
nanobind::object ToPython(const Result& result);
nanobind::object ToPython(const Comparison& comparison);
nanobind::object ToPython(const Shape& shape);

}  // namespace tallymark::python

#endif  // TALLYMARK_PYTHON_VALUES_H_
