// tallymark._engine, which tallymark/_engine.pyi describes. The package around it
// is the public interface.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <functional>

#include "python/rows.h"
#include "python/shared_state.h"
#include "python/single_row.h"
#include "python/values.h"
#include "readers/times.h"
#include "tallymark/curves.h"
#include "tallymark/state_file.h"
#include "tallymark/thresholds.h"

namespace tallymark::python {
namespace {

using internal::Cat;
using Names = std::vector<std::string>;
using Class = nb::class_<SharedState>;

ScoreKind KindNamed(std::string_view name) {
  if (const std::optional<ScoreKind> kind = ScoreKindNamed(name)) return *kind;
  throw std::invalid_argument(Cat(
      "score_kind must be 'probability', 'logit', 'raw' or 'label', not ", internal::Quoted(name)));
}

template <class Single, class Paired = Single>
SharedState Create(const typename Single::Options& options, bool paired = false) {
  return SharedState(paired ? AnyAccumulator(Require(Paired::Create(options)))
                            : AnyAccumulator(Require(Single::Create(options))));
}

void DefineMakers(nb::module_& module) {
  module.def("regression", [](bool paired, const Names& metrics, double quantile,
                              double huber_delta, double tweedie_power, uint32_t bins,
                              bool intervals, std::optional<double> confidence) {
    return Create<Regression, PairedRegression>(
        {metrics, quantile, huber_delta, tweedie_power, bins, intervals, confidence}, paired);
  });
  module.def("binary", [](bool paired, const Names& metrics, std::string_view kind,
                          std::optional<double> threshold, double beta, uint32_t bins,
                          uint32_t calibration_bins, bool intervals,
                          std::optional<double> confidence) {
    return Create<Binary, PairedBinary>(
        {metrics, KindNamed(kind), threshold, beta, bins, calibration_bins, intervals, confidence},
        paired);
  });
  module.def("multiclass", [](const Names& metrics, const Names& classes, std::string_view kind,
                              uint32_t top_k, uint32_t bins, uint32_t calibration_bins,
                              bool intervals, std::optional<double> confidence) {
    return Create<Multiclass>(
        {metrics, classes, KindNamed(kind), top_k, bins, calibration_bins, intervals, confidence});
  });
  module.def("parse", [](const nb::bytes& data) {
    const std::string_view bytes(data.c_str(), data.size());
    const nb::gil_scoped_release unlocked;
    return SharedState(Require(Tally::Parse(bytes)));
  });
}

Shape ShapeOf(Tally& tally) {
  AnyState empty = tally.Empty().Total();
  const AnyAccumulator accumulator = empty.Total();
  Shape shape = {accumulator.settings(), {}, {}, {}};
  for (const Report::Entry& entry : accumulator.Compute().metrics)
    shape.metrics.push_back(entry.info.name);
  if (empty.slices() != nullptr) shape.slices = empty.slices()->options();
  if (tally.windows() != nullptr) shape.windows = tally.windows()->options();
  return shape;
}

void DefineBasics(Class& state) {
  state.def("shape", [](SharedState& self) { return ToPython(self.With(ShapeOf)); });
  state.def("rows", [](SharedState& self) { return self.Briefly(std::mem_fn(&Tally::rows)); });
  state.def("rejected",
            [](SharedState& self) { return ToPython(self.With(std::mem_fn(&Tally::rejected))); });
  state.def("compute", [](SharedState& self) {
    return ToPython(Require(self.With(std::mem_fn(&Tally::Compute))));
  });
  state.def("serialize", [](SharedState& self) {
    const std::string bytes = self.With(std::mem_fn(&Tally::Serialize));
    return nb::bytes(bytes.data(), bytes.size());
  });
  state.def("save", [](SharedState& self, const nb::bytes& path) {
    const std::string name(path.c_str(), path.size());
    const absl::Status status =
        self.With([&](Tally& tally) { return WriteStateFile(name, tally.Serialize()); });
    if (status.ok()) return;
    PyErr_SetObject(PyExc_OSError, ToPython(internal::Message(status)).ptr());
    throw nb::python_error();
  });
  state.def("copy", [](SharedState& self) {
    return self.With([](Tally& tally) { return SharedState(tally); });
  });
  state.def("empty",
            [](SharedState& self) { return SharedState(self.With(std::mem_fn(&Tally::Empty))); });
  state.def("narrow", [](SharedState& self, const Names& metrics) {
    return self.With([&](Tally& tally) { return SharedState(Require(tally.Narrow(metrics))); });
  });
  state.def("merge", [](SharedState& self, SharedState& other) {
    Require(self.With(other, [](Tally& ours, Tally& theirs) { return ours.Merge(theirs); }));
  });
  state.def("subtract", [](SharedState& self, SharedState& other) {
    Require(self.With(
        other, [](Tally& ours, Tally& theirs) { return WholeOf(ours).Subtract(WholeOf(theirs)); }));
  });
}

void DefineAdding(Class& state) {
  DefineAddRow(state);
  using Weights = std::optional<Array>;
  using Keys = std::vector<Texts>;
  using Times = std::optional<Integers>;
  state.def("add_numbers",
            [](SharedState& self, const Array& truths, const Array& predictions,
               const std::optional<Array>& rivals, Weights weights, Keys keys, Times times) {
              const Places places = {std::move(weights), std::move(keys), std::move(times)};
              return self.With([&](Tally& tally) {
                return AddNumbers(tally, truths, predictions, rivals, places);
              });
            });
  state.def("add_labels", [](SharedState& self, const Texts& truths, const Texts& predictions,
                             Weights weights, Keys keys, Times times) {
    const Places places = {std::move(weights), std::move(keys), std::move(times)};
    return self.With([&](Tally& tally) { return AddLabels(tally, truths, predictions, places); });
  });
  state.def("add_scores", [](SharedState& self, const Texts& truths, const Array& scores,
                             const Names& order, Weights weights, Keys keys, Times times) {
    const Places places = {std::move(weights), std::move(keys), std::move(times)};
    return self.With([&](Tally& tally) { return AddScores(tally, truths, scores, order, places); });
  });
}

using TimedState = std::tuple<int64_t, int64_t, SharedState>;

TimedState Timed(Window<AnyState> window) {
  return {absl::ToUnixMicros(window.start), absl::ToUnixMicros(window.end),
          SharedState(std::move(window.state))};
}

void DefineContainers(Class& state) {
  state.def("sliced", [](SharedState& self, const Names& keys, size_t max_slices) {
    return self.With([&](Tally& like) {
      return SharedState(
          AnyState(Require(Sliced<AnyAccumulator>::Create({keys, max_slices}, WholeOf(like)))));
    });
  });
  state.def("windowed",
            [](SharedState& self, int64_t window, int64_t step, std::optional<int64_t> lateness) {
              const WindowOptions options = {
                  absl::Microseconds(window), absl::Microseconds(step),
                  lateness ? absl::Microseconds(*lateness) : absl::InfiniteDuration()};
              return self.With([&](Tally& like) {
                return SharedState(
                    Tally(Require(Windowed<AnyState>::Create(options, Present(like.timeless())))));
              });
            });
  state.def("total", [](SharedState& self) {
    return self.With([](Tally& tally) {
      return tally.windows() != nullptr ? SharedState(tally.Total())
                                        : SharedState(tally.Total().Total());
    });
  });
  state.def("slices", [](SharedState& self) {
    Breakdown<AnyAccumulator> parts = self.With([](Tally& tally) {
      return Present(tally.timeless()).BreakDown([](const AnyAccumulator& each) { return each; });
    });
    nb::dict slices;
    for (auto& [key, slice] : parts.slices) slices[ToPython(key)] = SharedState(std::move(slice));
    return std::pair(slices, SharedState(parts.overflow.value_or(parts.total.Empty())));
  });
  state.def("current", [](SharedState& self) {
    return self.With([](Tally& tally) {
      if (Present(tally.windows()).clock() == absl::InfinitePast())
        throw std::invalid_argument("there is no current window until a time has been given");
      return Timed(tally.windows()->Current());
    });
  });
  // The open windows or, given a time, those that close as the clock moves to it.
  state.def("windows", [](SharedState& self, std::optional<int64_t> now) {
    return self.With([&](Tally& tally) {
      std::vector<TimedState> windows;
      const auto keep = [&](Window<AnyState> window) {
        windows.push_back(Timed(std::move(window)));
      };
      now ? Present(tally.windows()).AdvanceTo(absl::FromUnixMicros(*now), keep)
          : Require(tally.ForEachWindow(keep));
      return windows;
    });
  });
}

// The points' doubles, one point after another, and the note.
template <class Trace>
nb::tuple CurveOf(SharedState& self, Trace trace) {
  const auto curve = Require(self.With([&](Tally& tally) { return trace(WholeOf(tally).view()); }));
  return nb::make_tuple(nb::bytes(curve.points.data(), std::span(curve.points).size_bytes()),
                        ToPython(curve.note));
}

ThresholdRule RuleNamed(std::string_view name, std::optional<double> a, std::optional<double> b) {
  if (name == "threshold") return threshold::Near{a.value()};
  if (name == "fbeta") return threshold::BestFBeta{a};
  if (name == "informedness") return threshold::BestInformedness();
  if (name == "cost") return threshold::LeastCost{a.value_or(1), b.value_or(1)};
  if (name == "min_precision") return threshold::MinPrecision{a.value()};
  if (name == "max_fpr") return threshold::MaxFpr{a.value()};
  return threshold::Own();
}

void DefineAnalysis(Class& state) {
  state.def("roc", [](SharedState& self, std::string_view of_class) {
    return CurveOf(self, [&](AccumulatorView view) { return RocCurve(view, of_class); });
  });
  state.def("precision_recall", [](SharedState& self, std::string_view of_class) {
    return CurveOf(self,
                   [&](AccumulatorView view) { return PrecisionRecallCurve(view, of_class); });
  });
  state.def("calibration", [](SharedState& self) { return CurveOf(self, CalibrationCurve); });
  state.def("at_threshold", [](SharedState& self, std::string_view rule, std::optional<double> a,
                               std::optional<double> b, std::optional<double> prevalence) {
    return ToPython(Require(self.With([&](Tally& tally) {
      return AtThreshold(WholeOf(tally).view(), RuleNamed(rule, a, b), prevalence);
    })));
  });
  state.def("compare", [](SharedState& self, SharedState& other) {
    return ToPython(Require(self.With(
        other, [](Tally& a, Tally& b) { return Compare(WholeOf(a).view(), WholeOf(b).view()); })));
  });
}

void DefineTimes(nb::module_& module) {
  module.def("read_time", [](std::string_view text, int64_t unit_nanoseconds) {
    const auto time = readers::ReadTime(text, absl::Nanoseconds(unit_nanoseconds));
    if (time.ok()) return absl::ToUnixMicros(*time);
    throw std::invalid_argument(Cat(internal::Quoted(text), " ", internal::Message(time.status())));
  });
  module.def("read_duration", [](std::string_view text) {
    const std::optional<absl::Duration> duration = readers::ReadDuration(text);
    if (duration && *duration % absl::Microseconds(1) == absl::ZeroDuration())
      return absl::ToInt64Microseconds(*duration);
    throw std::invalid_argument(
        Cat(internal::Quoted(text), " is not a duration, such as '30s', '5m', '1h30m' or '1d'"));
  });
}

}  // namespace
}  // namespace tallymark::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_engine, module) {
  using namespace tallymark::python;
  nb::set_leak_warnings(false);
  module.attr("version") = TALLYMARK_VERSION;
  Class state(module, "State");
  DefineMakers(module);
  DefineBasics(state);
  DefineAdding(state);
  DefineContainers(state);
  DefineAnalysis(state);
  DefineTimes(module);
}
