#include "tallymark/options.h"

#include <array>

namespace tallymark {
namespace {

constexpr auto kTaskNames = std::to_array<std::string_view>({"regression", "binary", "multiclass"});
constexpr auto kScoreKindNames =
    std::to_array<std::string_view>({"probability", "logit", "raw", "label"});

}  // namespace

std::string_view Name(Task task) { return kTaskNames[static_cast<size_t>(task)]; }

std::string_view Name(ScoreKind kind) { return kScoreKindNames[static_cast<size_t>(kind)]; }

std::optional<ScoreKind> ScoreKindNamed(std::string_view name) {
  for (size_t kind = 0; kind < kScoreKindNames.size(); ++kind) {
    if (kScoreKindNames[kind] == name) return static_cast<ScoreKind>(kind);
  }
  return std::nullopt;
}

}  // namespace tallymark
