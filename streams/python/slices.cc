// Explanations and gaps, as the plain values from which tallymark/_slices.py makes its classes.

#include "python/module.h"
#include "tallymark/render_slices.h"

namespace tallymark::python {
namespace {

nb::object FieldsOfSlice(const Explanation& why, const SliceChange& slice) {
  return nb::make_tuple(ToPython(slice.key), Name(slice.verdict), slice.rows_a, slice.rows_b,
                        slice.weight_a, slice.weight_b, slice.a, slice.b, slice.within, slice.mix,
                        why.ShareOf(slice.within), why.ShareOf(slice.mix), slice.p_value,
                        slice.q_value, NoteOf(slice.note));
}

nb::dict FieldsOfExplanation(const Explanation& why) {
  nb::dict fields;
  fields["by"] = EachText(why.keys);
  fields["metric"] = why.metric.name;
  fields["verdict"] = Name(why.verdict);
  fields["values"] = nb::make_tuple(why.a, why.b, why.p_value);
  fields["causes"] = nb::make_tuple(why.within, why.mix, why.turnover, why.remainder);
  fields["counts"] = nb::make_tuple(why.tested, why.changed);
  fields["slices"] =
      Each(why.slices, [&](const SliceChange& slice) { return FieldsOfSlice(why, slice); });
  fields["notes"] = Each(why.notes, NoteOf);
  fields["total"] = ToPython(why.total);
  return fields;
}

nb::object FieldsOfGaps(const Gaps& gaps) {
  const auto of_end = [](const std::optional<Gap::End>& end) -> nb::object {
    if (!end) return nb::none();
    return nb::make_tuple(ToPython(end->key), end->value, end->rows, IntervalOf(*end));
  };
  const auto of_gap = [&](const Gap& gap) {
    return nb::make_tuple(gap.info.name, gap.info.aliases, of_end(gap.lowest), of_end(gap.highest),
                          gap.gap, gap.ratio, gap.overall, gap.gap_to_overall, gap.ratio_to_overall,
                          gap.slices, NoteOf(gap.note));
  };
  return nb::make_tuple(Each(gaps.metrics, of_gap), Each(gaps.notes, NoteOf));
}

RenderOptions FormatNamed(std::string_view name) {
  return {name == "json"  ? Format::kJson
          : name == "csv" ? Format::kCsv
                          : Format::kTable,
          KeywordFor};
}

}  // namespace

void DefineSlices(nb::module_& module, StateClass& state) {
  module.def("explanation_options", [] { return Declarations(ExplanationOptions::Declared()); });
  module.def("gap_options", [] { return Declarations(GapOptions::Declared()); });

  nb::class_<Explanation>(module, "Explanation")
      .def("fields", FieldsOfExplanation)
      .def("render",
           [](const Explanation& self, std::string_view format, size_t top) {
             const WithoutGil unlocked;
             return Render(self, FormatNamed(format), top);
           })
      .def("to_html", [](const Explanation& self, const std::string& title, size_t top) {
        return RenderPage(self, {.title = title, .spelling = KeywordFor}, top);
      });
  nb::class_<Gaps>(module, "Gaps")
      .def("fields", FieldsOfGaps)
      .def("render", [](const Gaps& self, std::string_view format) {
        return Render(self, FormatNamed(format));
      });

  state.def("explain_change", [](SharedState& self, SharedState& other, const nb::dict& options) {
    const ExplanationOptions chosen = Require(ExplanationOptions::From(OptionsFrom(options)));
    const Tally candidate = other.Copy();
    return Require(self.Read(
        [&](const Tally& baseline) { return ExplainChange(baseline, candidate, chosen); }));
  });
  state.def("compare_html", [](SharedState& self, SharedState& other, const nb::dict& options,
                               const std::string& title, size_t top) {
    const ComparisonOptions chosen = {
        .explanation = Require(ExplanationOptions::From(OptionsFrom(options))), .top = top};
    const Tally candidate = other.Copy();
    return Require(self.Read([&](const Tally& baseline) {
      return RenderPage(baseline, candidate, chosen, {.title = title, .spelling = KeywordFor});
    }));
  });
  state.def("gaps", [](SharedState& self, const nb::dict& options) {
    const GapOptions chosen = Require(GapOptions::From(OptionsFrom(options)));
    return Require(self.Read([&](const Tally& tally) { return FindGaps(tally, chosen); }));
  });
}

}  // namespace tallymark::python
