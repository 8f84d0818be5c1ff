#include "engine/output_names.h"

#include <set>
#include <string>

#include "tallymark/task_info.h"
#include "tallymark/text.h"

namespace tallymark::internal {

absl::Status NameOutputs(std::string_view kind, Settings& settings) {
  const ColumnInfo& prediction = settings.task_info->columns[1];
  const auto fault = [&](const auto&... why) {
    return absl::InvalidArgumentError(Cat("`", prediction.parts->name, "` ", why...));
  };
  if (const size_t count = prediction.NumbersIn(settings); count > kMaxOutputs)
    return fault("may list at most ", kMaxOutputs, " ", kind, "s, but has ", count);
  settings.output_kind = kind;
  settings.outputs = prediction.PartsIn(settings);
  if (settings.outputs.empty()) settings.outputs = {"0"};
  std::set<std::string_view> seen;
  for (const std::string& name : settings.outputs) {
    if (name.empty()) return fault("has an empty name");
    if (!seen.insert(name).second) return fault("has ", Quoted(name), " twice");
  }
  return absl::OkStatus();
}

}  // namespace tallymark::internal
