#include "python/values.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

namespace tallymark::python {
namespace {

namespace nb = nanobind;

template <class Items, class Convert>
nb::tuple Each(const Items& items, Convert convert) {
  nb::list list;
  for (const auto& item : items) list.append(convert(item));
  return nb::tuple(list);
}

nb::tuple EachText(const auto& texts) {
  return Each(texts, [](std::string_view text) { return ToPython(text); });
}

nb::object IntervalOf(const MetricValue& value) {
  if (!value.interval) return nb::none();
  const auto& [lower, upper, standard_error, effective_rows] = *value.interval;
  return nb::make_tuple(lower, upper, standard_error, effective_rows, value.interval_method);
}

nb::object FieldsOf(const Section& section) {
  nb::object fields = ToPython(section.reports.total);
  fields["by"] = EachText(section.reports.keys);
  fields["slices"] = Each(section.reports.slices, [](const auto& slice) {
    return nb::make_tuple(ToPython(slice.first), ToPython(slice.second));
  });
  if (section.reports.overflow) fields["overflow"] = ToPython(*section.reports.overflow);
  if (section.period) {
    fields["start"] = absl::ToUnixMicros(section.period->start);
    fields["end"] = absl::ToUnixMicros(section.period->end);
  }
  return fields;
}

}  // namespace

nb::object ToPython(std::string_view text) {
  PyObject* decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

nb::object ToPython(const SliceKey& key) { return EachText(key.values()); }

nb::object ToPython(const Rejections& rejected) {
  nb::dict counts;
  for (const auto& [reason, count] : rejected.Nonzero()) counts[ToPython(reason)] = count;
  return counts;
}

nb::object ToPython(const Report& report) {
  nb::dict fields;
  fields["task"] = Name(report.task);
  fields["rows"] = report.rows;
  fields["rejected"] = ToPython(report.rejected);
  fields["confidence"] = report.confidence;
  fields["metrics"] = Each(report.metrics, [](const Report::Entry& entry) {
    return nb::make_tuple(entry.info.name, entry.info.aliases, entry.value, ToPython(entry.note),
                          !entry.interval_method.empty(), IntervalOf(entry), entry.baseline);
  });
  if (!report.classes) return fields;
  fields["classes"] = Each(report.classes->classes, [](const ClassTable::Class& each) {
    return nb::make_tuple(ToPython(each.name), each.support, each.precision, each.recall, each.f1);
  });
  fields["cells"] = Each(report.classes->cells, [](const ClassTable::Cell& cell) {
    return nb::make_tuple(cell.truth, cell.prediction, cell.weight);
  });
  return fields;
}

nb::object ToPython(const Result& result) {
  nb::object fields = FieldsOf(result.whole);
  if (result.windows) fields["windows"] = Each(*result.windows, FieldsOf);
  return fields;
}

nb::object ToPython(const Comparison& comparison) {
  const nb::tuple changes = Each(comparison.changes, [](const Comparison::Change& change) {
    return nb::make_tuple(change.info.name, change.a, change.b, change.difference.value,
                          IntervalOf(change.difference), ToPython(change.difference.note));
  });
  const nb::tuple drift = Each(comparison.drift, [](const Comparison::Drift& each) {
    MetricValue notes = each.psi;
    if (!each.ks.note.empty() && each.ks.note != notes.note) notes.Remark(each.ks.note);
    return nb::make_tuple(ToPython(each.of), each.psi.value, each.ks.value, each.ks_low.value,
                          each.ks_high.value, ToPython(notes.note));
  });
  return nb::make_tuple(changes, drift, EachText(comparison.notes));
}

nb::object ToPython(const Shape& shape) {
  const Settings& settings = shape.settings;
  nb::dict fields;
  fields["task"] = Name(settings.task);
  fields["paired"] = settings.paired;
  fields["score_kind"] = Name(settings.score_kind);
  fields["classes"] = EachText(settings.classes);
  fields["metrics"] = EachText(shape.metrics);
  nb::dict options;
  options["threshold"] = settings.threshold;
  options["beta"] = settings.beta;
  options["bins"] = settings.bins;
  options["top_k"] = settings.top_k;
  options["quantile"] = settings.quantile;
  options["huber_delta"] = settings.huber_delta;
  options["tweedie_power"] = settings.tweedie_power;
  options["calibration_bins"] = settings.calibration_bins;
  options["confidence"] = settings.confidence;
  fields["options"] = options;
  fields["by"] = shape.slices ? EachText(shape.slices->keys) : nb::tuple();
  fields["window"] = shape.windows ? std::optional(absl::ToInt64Microseconds(shape.windows->window))
                                   : std::nullopt;
  return fields;
}

}  // namespace tallymark::python
