#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/format.h"

namespace tallymark::cli {
namespace {

using Json = nlohmann::ordered_json;

Json ToJson(const Rejections& rejected) {
  Json json = Json::object();
  for (const auto& [name, count] : rejected.Nonzero()) json[std::string(name)] = count;
  return json;
}

Json ToJson(const Report& report) {
  Json metrics = Json::object();
  Json notes = Json::object();
  for (const Report::Entry& entry : report.metrics) {
    const std::string name(entry.info.name);
    metrics[name] = entry.value && std::isfinite(*entry.value) ? Json(*entry.value) : Json();
    if (!entry.note.empty()) notes[name] = entry.note;
  }
  return {{"task", Name(report.task)},
          {"rows", report.rows},
          {"rejected", ToJson(report.rejected)},
          {"metrics", metrics},
          {"notes", notes}};
}

}  // namespace

std::string AsJson(const Report& report) { return ToJson(report).dump(2) + '\n'; }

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
