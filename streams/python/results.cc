// What is read from a state, as the plain values from which tallymark/_results.py makes its
// classes.

#include "python/module.h"
#include "tallymark/curves.h"
#include "tallymark/diagnostics.h"
#include "tallymark/render.h"
#include "tallymark/thresholds.h"

namespace tallymark::python {
namespace {

nb::dict FieldsOf(const std::vector<Report::Entry>& figures) {
  nb::dict fields;
  fields["metrics"] = Each(figures, [](const Report::Entry& entry) {
    return nb::make_tuple(entry.info.name, entry.info.aliases, entry.value, NoteOf(entry.note),
                          !entry.interval_method.empty(), IntervalOf(entry), entry.baseline);
  });
  nb::dict wide_bounds;
  for (const Report::Entry& entry : figures) {
    if (const std::optional<Bounds>& bounds = entry.wide_bounds)
      wide_bounds[ToPython(entry.info.name)] = nb::make_tuple(bounds->low, bounds->high);
  }
  fields["wide_bounds"] = wide_bounds;
  return fields;
}

nb::dict FieldsOf(const Report& report) {
  nb::dict fields = FieldsOf(report.metrics);
  fields["task"] = report.TaskName();
  fields["rows"] = report.rows;
  fields["rejected"] = ToPython(report.rejected);
  fields["ignored"] = report.ignored;
  fields["clipped"] = report.clipped;
  fields["estimated"] = report.IsEstimated();
  fields["estimated_rows"] = report.estimated_rows;
  fields["confidence"] = report.confidence;
  fields["outputs"] = Each(report.outputs, [](const Report::Output& output) {
    return nb::make_tuple(ToPython(output.name), FieldsOf(output.metrics));
  });
  if (!report.classes) return fields;
  fields["classes"] = Each(report.classes->classes, [](const ClassTable::Class& each) {
    return nb::make_tuple(ToPython(each.name), each.support, each.precision, each.recall, each.f1,
                          each.jaccard);
  });
  fields["cells"] = Each(report.classes->cells, [](const ClassTable::Cell& cell) {
    return nb::make_tuple(cell.truth, cell.prediction, cell.weight);
  });
  return fields;
}

// The fields of the total, and what it has of the rest.
nb::dict FieldsOf(const Result& result) {
  const Section& whole = result.whole;
  nb::dict fields = FieldsOf(whole.reports.total);
  fields["by"] = EachText(whole.reports.keys);
  if (whole.reports.overflow) fields["overflow"] = Result{{{*whole.reports.overflow}}};
  if (whole.labels) fields["labels"] = std::pair(whole.labels->share(), whole.labels->provisional);
  if (whole.period) {
    fields["start"] = absl::ToUnixMicros(whole.period->start);
    fields["end"] = absl::ToUnixMicros(whole.period->end);
  }
  return fields;
}

PageOptions PageOptionsFrom(const nb::dict& options) {
  PageOptions page = Require(PageOptions::From(OptionsFrom(options)));
  page.spelling = KeywordFor;
  return page;
}

void DefineResult(nb::module_& module) {
  nb::class_<Result> result(module, "Result");
  result.def("fields", [](const Result& self) { return FieldsOf(self); });
  result.def("slices", [](const Result& self) {
    return Each(self.whole.reports.slices, [](const auto& slice) {
      return nb::make_tuple(ToPython(slice.first), Result{{{slice.second}}});
    });
  });
  result.def("windows", [](const Result& self) {
    return self.windows ? Each(*self.windows, [](const Section& window) { return Result{window}; })
                        : nb::tuple();
  });
  const auto render = [](Format format) {
    return [format](const Result& self) {
      const WithoutGil unlocked;
      return Render(self, {format, KeywordFor});
    };
  };
  result.def("to_json", render(Format::kJson));
  result.def("to_csv", render(Format::kCsv));
  result.def("to_html", [](const Result& self, const nb::dict& options) {
    return Require(RenderPage(self, nullptr, PageOptionsFrom(options)));
  });
}

// The result, and its warnings.
std::pair<Result, std::vector<std::string>> Checked(const Tally& tally, const Hints& hints) {
  Result result = Require(tally.Compute());
  std::vector<std::string> warnings = Warnings(result, HintsOf(hints));
  return {std::move(result), std::move(warnings)};
}

// The points' doubles, one point after another, and the note.
template <class Trace>
nb::tuple CurveOf(SharedState& self, Trace trace) {
  const auto curve = Require(self.Read([&](Tally& tally) { return trace(AccumulatorOf(tally)); }));
  return nb::make_tuple(nb::bytes(curve.points.data(), std::span(curve.points).size_bytes()),
                        NoteOf(curve.note));
}

}  // namespace

nb::object ToPython(std::string_view text) {
  PyObject* decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

nb::object NoteOf(const std::string& note) { return ToPython(Respell(note, KeywordFor)); }

nb::object IntervalOf(const MetricValue& value) {
  if (!value.interval) return nb::none();
  const auto& [lower, upper, standard_error, effective_rows] = *value.interval;
  return nb::make_tuple(lower, upper, standard_error, effective_rows, value.interval_method);
}

nb::object ToPython(const Comparison& comparison) {
  nb::list changes;
  comparison.ForEachChange([&](std::string_view name, const Comparison::Change& change) {
    changes.append(nb::make_tuple(ToPython(name), change.a, change.b, change.difference.value,
                                  IntervalOf(change.difference), NoteOf(change.difference.note)));
  });
  const nb::tuple drift = Each(comparison.drift, [](const Comparison::Drift& each) {
    MetricValue notes = each.psi;
    if (!each.ks.note.empty() && each.ks.note != notes.note) notes.Remark(each.ks.note);
    return nb::make_tuple(ToPython(each.of), each.psi.value, each.ks.value, each.ks_low.value,
                          each.ks_high.value, NoteOf(notes.note));
  });
  return nb::make_tuple(changes, drift, Each(comparison.notes, NoteOf));
}

nb::object ToPython(const SliceKey& key) { return EachText(key.values()); }

nb::object ToPython(const Rejections& rejected) {
  nb::dict counts;
  for (const auto& [reason, count] : rejected.Nonzero()) counts[ToPython(reason)] = count;
  return counts;
}

nb::object ToPython(const std::optional<Period>& period) {
  if (!period) return nb::none();
  return nb::make_tuple(absl::ToUnixMicros(period->start), absl::ToUnixMicros(period->end));
}

nb::object ToPython(const JoinCounts& counts) {
  const auto of = [](const JoinCounts::Side& side) {
    nb::dict fields;
    fields["received"] = side.received;
    side.ForEachOutcome([&](const char* name, uint64_t count) { fields[name] = count; });
    return fields;
  };
  return nb::make_tuple(of(counts.predictions), of(counts.labels), counts.coverage());
}

void DefineReading(nb::module_& module, StateClass& state) {
  DefineTaskChoice(module, state);
  module.attr("max_outputs") = kMaxOutputs;
  DefineResult(module);
  DefineSlices(module, state);
  module.def("time_warnings", [](int64_t first, int64_t last, const Hints& hints) {
    Result times;
    times.earliest = absl::FromUnixMicros(first);
    times.watermark = absl::FromUnixMicros(last);
    return Each(Warnings(times, HintsOf(hints)), NoteOf);
  });
  // These two also give the warnings.
  state.def("compute", [](SharedState& self, const Hints& hints) {
    auto [result, warnings] = self.Read([&](const Tally& tally) { return Checked(tally, hints); });
    return std::pair(std::move(result), Each(warnings, NoteOf));
  });
  state.def("to_html", [](SharedState& self, const Hints& hints, const nb::dict& options) {
    const PageOptions page = PageOptionsFrom(options);
    const auto [html, warnings] = self.Read([&](const Tally& tally) {
      auto [result, lines] = Checked(tally, hints);
      const AnyAccumulator rows = tally.Total();
      return std::pair(Require(RenderPage(std::move(result), &rows, page)), std::move(lines));
    });
    return nb::make_tuple(html, Each(warnings, NoteOf));
  });
  state.def("roc", [](SharedState& self, std::string_view of_class) {
    return CurveOf(self, [&](AccumulatorView view) { return RocCurve(view, of_class); });
  });
  state.def("precision_recall", [](SharedState& self, std::string_view of_class) {
    return CurveOf(self,
                   [&](AccumulatorView view) { return PrecisionRecallCurve(view, of_class); });
  });
  state.def("calibration", [](SharedState& self) { return CurveOf(self, CalibrationCurve); });
  state.def("at_threshold", [](SharedState& self, const nb::dict& options) {
    const ThresholdOptions chosen = Require(ThresholdOptions::From(OptionsFrom(options)));
    const auto read = [&](const AnyAccumulator& each) {
      return AtThreshold(each, chosen.rule, chosen.prevalence);
    };
    return Require(self.Read([&](const Tally& tally) { return tally.Read(read); }));
  });
  state.def("compare", [](SharedState& self, SharedState& other) {
    const Tally candidate = other.Copy();
    const Breakdown<Comparison> compared =
        Require(self.Read([&](const Tally& baseline) { return Compare(baseline, candidate); }));
    const auto of_slice = [](const auto& slice) {
      return nb::make_tuple(ToPython(slice.first), ToPython(slice.second));
    };
    return nb::make_tuple(ToPython(compared.total), Each(compared.slices, of_slice));
  });
}

}  // namespace tallymark::python
