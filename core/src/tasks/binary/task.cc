// The declaration of binary classification.

#include "exact/double_bits.h"
#include "tallymark/binary.h"
#include "tallymark/text.h"
#include "tasks/binary/metric_list.h"
#include "tasks/binary/options.h"

namespace tallymark {
namespace tasks {

constexpr auto kBinaryColumns =
    std::to_array<ColumnInfo>({{"truth", ColumnType::kLabel}, {"prediction", ColumnType::kScore}});

extern constexpr TaskInfo kBinary = {
    .name = "binary",
    .help =
        "The quality of a classifier with two classes, from its scores or its predicted labels.",
    .columns = kBinaryColumns,
    .options = kBinaryOptions,
    .metrics = TableOf(BinaryMetrics(), kBinaryDefaults).WithAllFixedAt(42),
    .task = Task::kBinary,
    .always_stored = kBinaryAlwaysStored,
    .complete = CompleteBinary};

absl::Status CompleteBinary(const NamedOptions& given, Settings& settings) {
  using internal::Bits;
  const ScoreKind kind = settings.score_kind;
  if (!given.contains(kThreshold.name))
    settings.threshold = kind == ScoreKind::kProbability || kind == ScoreKind::kLabel ? 0.5 : 0;
  if (kind == ScoreKind::kLabel && Bits(settings.threshold) != Bits(0.5))
    return absl::InvalidArgumentError("`threshold` needs scores, but the predictions are labels");
  // Infinity is the one threshold at which a probability of 1 is negative.
  if (kind == ScoreKind::kProbability && !internal::IsBetweenZeroAnd(1, settings.threshold) &&
      Bits(settings.threshold) != internal::kInfinityBits) {
    return absl::InvalidArgumentError(
        text::Cat("`threshold` must be a probability, from 0 to 1, but is ", settings.threshold));
  }
  return absl::OkStatus();
}

}  // namespace tasks

const TaskInfo& Binary::info() { return tasks::kBinary; }

NamedOptions ByName(const BinaryOptions& options) {
  NamedOptions named = options.by_name;
  named.insert({{"metrics", options.metrics},
                {"score_kind", Name(options.score_kind)},
                {"threshold", options.threshold},
                {"beta", options.beta},
                {"bins", internal::BinsValue(options.bins)},
                {"calibration_bins", options.calibration_bins},
                {"intervals", options.intervals},
                {"confidence", options.confidence},
                {"cluster", options.cluster},
                {"ignore", options.ignore},
                {"clip", options.clip},
                {"bins_from", options.bins_from}});
  return named;
}

}  // namespace tallymark
