// Explanations and gaps as JSON.

#include "render/formats.h"
#include "render/json.h"
#include "render/slices.h"

namespace tallymark::render {
namespace {

// Null for the overflow.
Json KeyJson(const std::vector<std::string>& names, const SliceKey& key) {
  Json json;
  for (size_t i = 0; i < key.values().size(); ++i) json[AsUtf8(names[i])] = AsUtf8(key.values()[i]);
  return json;
}

Json ExplanationJson(const Explanation& why) {
  const auto cause = [&](std::optional<double> effect) {
    return Json{{"effect", Number(effect)}, {"share", Number(why.ShareOf(effect))}};
  };
  Json slices = Json::array();
  for (const SliceChange& slice : why.slices) {
    slices.push_back({{"key", KeyJson(why.keys, slice.key)},
                      {"verdict", Name(slice.verdict)},
                      {"rows", {{"a", slice.rows_a}, {"b", slice.rows_b}}},
                      {"weight", {{"a", Number(slice.weight_a)}, {"b", Number(slice.weight_b)}}},
                      {"a", Number(slice.a)},
                      {"b", Number(slice.b)},
                      {"within", cause(slice.within)},
                      {"mix", cause(slice.mix)},
                      {"p_value", Number(slice.p_value)},
                      {"q_value", Number(slice.q_value)}});
    if (!slice.note.empty()) slices.back()["note"] = slice.note;
  }
  return {{"metric", why.metric.name},
          {"verdict", Name(why.verdict)},
          {"a", Number(why.a)},
          {"b", Number(why.b)},
          {"difference", Number(why.b - why.a)},
          {"p_value", Number(why.p_value)},
          {"within", cause(why.within)},
          {"mix", cause(why.mix)},
          {"turnover", cause(why.turnover)},
          {"remainder", cause(why.remainder)},
          {"false_discovery_rate", why.false_discovery_rate},
          {"tested", why.tested},
          {"changed", why.changed},
          {"notes", why.notes},
          {"slices", std::move(slices)}};
}

}  // namespace

std::string AsJson(const Breakdown<Comparison>& compared, const Explanation& why) {
  Json json = ComparisonJson(compared);
  json["explanation"] = ExplanationJson(why);
  return JsonText(json);
}

std::string AsJson(const Gaps& gaps) {
  const auto end_json = [&](const std::optional<Gap::End>& end) {
    if (!end) return Json();
    Json json = {
        {"key", KeyJson(gaps.keys, end->key)}, {"rows", end->rows}, {"value", Number(end->value)}};
    if (!end->interval_method.empty()) json["interval"] = IntervalJson(*end);
    return json;
  };
  Json metrics = Json::object();
  for (const Gap& gap : gaps.metrics) {
    Json& json = metrics[std::string(gap.info.name)];
    json = {{"gap", Number(gap.gap)},
            {"ratio", Number(gap.ratio)},
            {"lowest", end_json(gap.lowest)},
            {"highest", end_json(gap.highest)},
            {"overall", Number(gap.overall)},
            {"gap_to_overall", Number(gap.gap_to_overall)},
            {"ratio_to_overall", Number(gap.ratio_to_overall)},
            {"slices", gap.slices}};
    if (!gap.note.empty()) json["note"] = gap.note;
  }
  return JsonText(
      {{"slices", gaps.slices}, {"metrics", std::move(metrics)}, {"notes", gaps.notes}});
}

}  // namespace tallymark::render
