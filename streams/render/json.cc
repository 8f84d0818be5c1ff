#include "render/json.h"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "render/formats.h"

namespace tallymark::render {
namespace {

Json ToJson(const Rejections& rejected) {
  Json json = Json::object();
  for (const auto& [name, count] : rejected.Nonzero()) json[std::string(name)] = count;
  return json;
}

Json ToJson(const JoinCounts& counts) {
  const auto side_json = [](const JoinCounts::Side& side) {
    Json json = {{"received", side.received}};
    side.ForEachOutcome([&](const char* outcome, uint64_t count) { json[outcome] = count; });
    return json;
  };
  return {{"coverage", Number(counts.coverage())},
          {"predictions", side_json(counts.predictions)},
          {"labels", side_json(counts.labels)}};
}

Json ToJson(const LabelCoverage& labels) {
  return {{"predictions", labels.predictions},
          {"labeled", labels.labeled},
          {"coverage", Number(labels.share())},
          {"provisional", labels.provisional}};
}

void AddClasses(const Report& report, Json& json) {
  const ClassTable& table = report.classes.value();
  json["classes"] = json["confusion"] = Json::array();
  for (const ClassTable::Class& each : table.classes) {
    json["classes"].push_back({{"class", AsUtf8(each.name)},
                               {"support", each.support},
                               {"precision", Number(each.precision)},
                               {"recall", Number(each.recall)},
                               {"f1", Number(each.f1)}});
    if (report.ShowsClassJaccard()) json["classes"].back()["jaccard"] = Number(each.jaccard);
  }
  for (const auto& [truth, prediction, weight] : table.cells) {
    json["confusion"].push_back({{"truth", AsUtf8(table.classes[truth].name)},
                                 {"prediction", AsUtf8(table.classes[prediction].name)},
                                 {"weight", weight}});
  }
}

Json ToJson(const MetricValue& value) {
  if (!value.interval) return {};
  return {{"ci_lower", Number(value.interval->lower)},
          {"ci_upper", Number(value.interval->upper)},
          {"standard_error", Number(value.interval->standard_error)},
          {"effective_rows", Number(value.interval->effective_rows)},
          {"method", value.interval_method}};
}

// These append their fields to those of `json`.

void AddFigures(const Report& report, const std::vector<Report::Entry>& figures, Json& json) {
  json["metrics"] = Json::object();
  json["notes"] = Json::object();
  if (report.confidence) {
    json["confidence"] = *report.confidence;
    json["intervals"] = Json::object();
  }
  for (const Report::Entry& entry : figures) {
    // With the mark above, a program can read an estimate where it would read the realized figure.
    const std::string name(report.IsEstimated() ? entry.info.group : entry.info.name);
    json["metrics"][name] = Number(entry.value);
    if (!entry.note.empty()) json["notes"][name] = entry.note;
    if (!entry.interval_method.empty()) json["intervals"][name] = ToJson(entry);
    if (const std::optional<Bounds>& bounds = entry.wide_bounds)
      json["wide_bounds"][name] = {{"low", Number(bounds->low)}, {"high", Number(bounds->high)}};
    if (entry.baseline) json["baselines"][name] = *entry.baseline;
  }
}

void Add(const Report& report, Json& json) {
  json["task"] = report.TaskName();
  if (report.IsEstimated()) json["estimated"] = true;
  json["rows"] = report.rows;
  if (report.estimated_rows) json["estimated_rows"] = *report.estimated_rows;
  json["rejected"] = ToJson(report.rejected);
  if (report.ignored) json["ignored"] = *report.ignored;
  if (report.clipped) json["clipped"] = *report.clipped;
  AddFigures(report, report.metrics, json);
  if (report.classes) AddClasses(report, json);
  if (!report.outputs.empty()) json["output_kind"] = report.output_kind;
  for (const Report::Output& output : report.outputs) {
    Json own = {{"name", AsUtf8(output.name)}};
    AddFigures(report, output.metrics, own);
    json["outputs"].push_back(std::move(own));
  }
}

void Add(const Sheet& sheet, Json& json) {
  Json points = Json::array();
  for (const std::vector<Sheet::Cell>& row : sheet.rows) {
    Json& point = points.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      const auto* text = std::get_if<std::string>(&row[i]);
      point[sheet.columns[i]] = text != nullptr ? Json(AsUtf8(*text)) : Number(std::get<0>(row[i]));
    }
  }
  json["points"] = std::move(points);
  json["notes"] = sheet.notes;
}

void Add(const Comparison& comparison, Json& json) {
  json["rows"] = {{"a", comparison.rows_a}, {"b", comparison.rows_b}};
  if (comparison.confidence) json["confidence"] = *comparison.confidence;
  comparison.ForEachChange([&](std::string_view name, const Comparison::Change& each) {
    const auto& [info, a, b, difference] = each;
    Json& change = json["metrics"][AsUtf8(name)];
    change = {{"a", Number(a)}, {"b", Number(b)}, {"difference", Number(difference.value)}};
    if (!difference.interval_method.empty()) change["interval"] = ToJson(difference);
    if (!difference.note.empty()) change["note"] = difference.note;
  });
  json["drift"] = Json::object();
  for (const Comparison::Drift& drift : comparison.drift) {
    Json& figures = json["drift"][AsUtf8(drift.of)];
    for (const auto& [name, value] : {std::pair("psi", &drift.psi),
                                      {"ks", &drift.ks},
                                      {"ks_low", &drift.ks_low},
                                      {"ks_high", &drift.ks_high}}) {
      figures[name] = Number(value->value);
      if (!value->note.empty()) figures["notes"][name] = value->note;
    }
  }
  json["notes"] = comparison.notes;
}

template <class T>
void Add(const Breakdown<T>& reports, Json& json) {
  Add(reports.total, json);
  if (!reports.keys.empty()) json["slices"] = Json::array();
  for (const auto& [key, report] : reports.slices) {
    Json& slice = json["slices"].emplace_back();
    for (size_t i = 0; i < reports.keys.size(); ++i)
      slice["key"][AsUtf8(reports.keys[i])] = AsUtf8(key.values()[i]);
    Add(report, slice);
  }
  if (reports.overflow) Add(*reports.overflow, json["overflow"]);
}

template <class T>
void Add(const SectionOf<T>& section, Json& json) {
  if (section.period) {
    json["start"] = TimeText(section.period->start);
    json["end"] = TimeText(section.period->end);
  }
  if (section.labels) json["labels"] = ToJson(*section.labels);
  Add(section.reports, json);
}

// An indent of -1 gives one line. JSON allows some control characters that a terminal would obey.
std::string Dump(const Json& json, int indent) {
  namespace utf = boost::locale::utf;
  std::string text = json.dump(indent);
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x7f; })) return text;
  std::string escaped;
  for (auto next = text.begin(); next != text.end();) {
    const auto start = next;
    const utf::code_point code = utf::utf_traits<char>::decode_valid(next);
    escaped += code != '\n' && IsControl(code) ? absl::StrFormat("\\u%04x", code)
                                               : std::string(start, next);
  }
  return escaped;
}

// The list of windows comes last, so it is written into the end of the object that lacks it.
template <class T>
absl::Status WriteDocument(const LazyResultOf<T>& result, Json json, TextSink sink) {
  Add(result.head.whole, json);
  if (result.head.join) json["join"] = ToJson(*result.head.join);
  std::string head = Dump(std::exchange(json, {}), 2);
  if (!result.head.windows) return sink(head + '\n');
  head.replace(head.rfind('\n'), std::string::npos, ",\n  \"windows\": [");
  TALLYMARK_RETURN_IF_ERROR(sink(head));
  bool is_first = true;
  const auto write = [&](const SectionOf<T>& window) {
    Json object;
    Add(window, object);
    const std::string text = Cat(std::exchange(is_first, false) ? "\n" : ",\n", Dump(object, 2));
    return sink(absl::StrReplaceAll(text, {{"\n", "\n    "}}));
  };
  TALLYMARK_RETURN_IF_ERROR(result.for_each_window(write));
  return sink(is_first ? "]\n}\n" : "\n  ]\n}\n");
}

}  // namespace

absl::Status WriteJson(const LazyResult& result, TextSink sink) {
  return WriteDocument(result, {}, sink);
}

absl::Status WriteJson(const Curves& curves, TextSink sink) {
  return WriteDocument(curves, {{"kind", curves.kind}}, sink);
}

Json IntervalJson(const MetricValue& value) { return ToJson(value); }

Json ComparisonJson(const Breakdown<Comparison>& compared) {
  Json json;
  Add(compared, json);
  return json;
}

std::string JsonText(const Json& json) { return Dump(json, 2) + '\n'; }

std::string AsJson(const Breakdown<Comparison>& compared) {
  return JsonText(ComparisonJson(compared));
}

std::string AsJson(const StreamedWindow& update) {
  Json json;
  Add(update.window, json);
  json["stream"]["rejected"] = ToJson(update.rejected);
  if (update.join) json["stream"]["join"] = ToJson(*update.join);
  for (const Alert& alert : update.alerts) json["alerts"].push_back(alert.message);
  return Dump(json, -1) + '\n';
}

std::string AsJson(const std::vector<ListedMetric>& list) {
  Json json = Json::array();
  for (const auto& [task, info, is_default] : list) {
    json.push_back({{"task", task},
                    {"name", info.name},
                    {"aliases", info.Aliases()},
                    {"default", is_default},
                    {"formula", info.formula}});
  }
  return json.dump(2) + '\n';
}

}  // namespace tallymark::render
