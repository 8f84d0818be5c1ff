#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/format.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli {
namespace {

using Json = nlohmann::ordered_json;
using internal::AsUtf8;

Json Number(const std::optional<double>& value) {
  return value && std::isfinite(*value) ? Json(*value) : Json();
}

Json ToJson(const Rejections& rejected) {
  Json json = Json::object();
  for (const auto& [name, count] : rejected.Nonzero()) json[std::string(name)] = count;
  return json;
}

Json ToJson(const JoinCounts& counts) {
  const auto side_json = [](const JoinCounts::Side& side) {
    Json json = {{"received", side.received}};
    side.ForEachFate([&](const char* fate, uint64_t count) { json[fate] = count; });
    return json;
  };
  return {{"coverage", Number(counts.coverage())},
          {"predictions", side_json(counts.predictions)},
          {"labels", side_json(counts.labels)}};
}

void AddClasses(const ClassTable& table, Json& json) {
  json["classes"] = json["confusion"] = Json::array();
  for (const ClassTable::Class& each : table.classes) {
    json["classes"].push_back({{"class", AsUtf8(each.name)},
                               {"support", each.support},
                               {"precision", Number(each.precision)},
                               {"recall", Number(each.recall)},
                               {"f1", Number(each.f1)}});
  }
  for (const auto& [truth, prediction, weight] : table.cells) {
    json["confusion"].push_back({{"truth", AsUtf8(table.classes[truth].name)},
                                 {"prediction", AsUtf8(table.classes[prediction].name)},
                                 {"weight", weight}});
  }
}

// Appends the report's fields to those of `json`.
Json With(const Report& report, Json json = Json::object()) {
  Json metrics = Json::object();
  Json notes = Json::object();
  for (const Report::Entry& entry : report.metrics) {
    const std::string name(entry.info.name);
    metrics[name] = Number(entry.value);
    if (!entry.note.empty()) notes[name] = entry.note;
  }
  json["task"] = Name(report.task);
  json["rows"] = report.rows;
  json["rejected"] = ToJson(report.rejected);
  json["metrics"] = std::move(metrics);
  json["notes"] = std::move(notes);
  if (report.classes) AddClasses(*report.classes, json);
  return json;
}

Json ToJson(const Section& section) {
  const Breakdown<Report>& reports = section.reports;
  Json json = Json::object();
  if (section.period)
    json = {{"start", TimeText(section.period->start)}, {"end", TimeText(section.period->end)}};
  json = With(reports.total, std::move(json));
  if (!reports.keys.empty()) json["slices"] = Json::array();
  for (const auto& [key, report] : reports.slices) {
    Json slice;
    for (size_t i = 0; i < reports.keys.size(); ++i)
      slice["key"][AsUtf8(reports.keys[i])] = AsUtf8(key.values()[i]);
    json["slices"].push_back(With(report, std::move(slice)));
  }
  if (reports.overflow) json["overflow"] = With(*reports.overflow);
  return json;
}

}  // namespace

std::string AsJson(const Result& result) {
  Json json = ToJson(result.whole);
  if (result.join) json["join"] = ToJson(*result.join);
  if (result.windows) {
    Json& windows = json["windows"] = Json::array();
    for (const Section& window : *result.windows) windows.push_back(ToJson(window));
  }
  return json.dump(2) + '\n';
}

std::string AsJson(const Update& update) {
  Json json = ToJson(update.window);
  json["stream"]["rejected"] = ToJson(update.rejected);
  if (update.join) json["stream"]["join"] = ToJson(*update.join);
  if (!update.alerts.empty()) json["alerts"] = update.alerts;
  return json.dump() + '\n';
}

std::string AsJson(const std::vector<ListedMetric>& list) {
  Json json = Json::array();
  for (const auto& [task, info, is_default] : list) {
    json.push_back({{"task", Name(task)},
                    {"name", info.name},
                    {"aliases", info.Aliases()},
                    {"default", is_default},
                    {"formula", info.formula}});
  }
  return json.dump(2) + '\n';
}

}  // namespace tallymark::cli
