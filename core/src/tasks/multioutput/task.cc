// The declaration of regression with several outputs. Its metrics are regression's, each averaged
// over the outputs.

#include <algorithm>
#include <array>

#include "engine/output_names.h"
#include "metrics/outputs.h"
#include "tallymark/multioutput.h"
#include "tasks/regression/metric_list.h"
#include "tasks/regression/options.h"

namespace tallymark {
namespace multioutput {
namespace {

namespace mp = boost::mp11;

constexpr std::string_view kRowMeanPrefix = "row_mean_";
constexpr std::string_view kAveraged = ", averaged over the outputs";

// A row's loss, averaged over its outputs.
template <class Loss>
struct RowMean {
  static constexpr std::string_view kId = internal::kJoined<kRowMeanPrefix, Loss::kId>;

  static void Compute(const Block& block, std::span<double> losses) {
    std::ranges::fill(losses, 0);
    const auto outputs = static_cast<double>(block.parts(1));
    block.ForEachPart([&](size_t /*output*/, const Block& part) {
      std::array<double, Block::kMaxRows> own;
      Loss::Compute(part, {own.data(), losses.size()});
      for (size_t row = 0; row < losses.size(); ++row) losses[row] += own[row] / outputs;
    });
  }
};

// The mean over the outputs is a mean over rows, and so has an interval, only if the metric is a
// mean of a loss that leaves no row out.
using WholeLosses = mp::mp_list<losses::Absolute, losses::Squared, losses::Symmetric,
                                losses::Excess, losses::Pinball, losses::Huber>;

template <class OfOneOutput>
struct SamplingOfMean {};

template <class Loss, intervals::Shape Shape>
requires(mp::mp_contains<WholeLosses, Loss>::value&& Shape !=
         intervals::Shape::kRoot) struct SamplingOfMean<intervals::Mean<Loss, Shape>> {
  using Sampling = intervals::Mean<RowMean<Loss>, Shape>;
};

template <class M>
using SamplingOf = typename M::Sampling;
template <class M>
using BoundsOf = mp::mp_list<typename M::Low, typename M::High>;

template <class M>
struct Averaged : internal::MeanOverOutputs<M, internal::IfUndefined::kUndefined,
                                            mp::mp_eval_or<mp::mp_list<>, BoundsOf, M>>,
                  SamplingOfMean<mp::mp_eval_or<void, SamplingOf, M>> {
  static constexpr std::string_view kOwnFormula = M::kInfo.formula;
  static constexpr MetricInfo kInfo = {M::kInfo.name,    internal::kJoined<kOwnFormula, kAveraged>,
                                       M::kInfo.aliases, M::kInfo.better,
                                       M::kInfo.title,   M::kInfo.headline};
};

constexpr OptionInfo kOutputs = {
    .name = "outputs",
    .type = OptionType::kList,
    .help =
        "For a model that predicts several numbers, their names, in the order of their columns."};

constexpr auto kOptions = [] {
  std::array<const OptionInfo*, tasks::kRegressionOptions.size() + 1> all = {&kOutputs};
  std::ranges::copy(tasks::kRegressionOptions, all.begin() + 1);
  return all;
}();

constexpr auto kColumns = std::to_array<ColumnInfo>(
    {{.name = "truth", .type = ColumnType::kNumber, .parts = &kOutputs},
     {.name = "prediction", .type = ColumnType::kNumber, .parts = &kOutputs}});

absl::Status Complete(const NamedOptions& /*given*/, Settings& settings) {
  return internal::NameOutputs("output", settings);
}

}  // namespace
}  // namespace multioutput

namespace tasks {

extern constexpr TaskInfo kMultioutputRegression = {
    .name = "multioutput_regression",
    .help = "The errors of a model that predicts several numbers, for each and on average.",
    .columns = multioutput::kColumns,
    .options = multioutput::kOptions,
    .metrics =
        RegressionTableOf(boost::mp11::mp_transform<multioutput::Averaged, RegressionMetrics>()),
    .task = Task::kRegression,
    .complete = multioutput::Complete};

}  // namespace tasks

const TaskInfo& MultioutputRegression::info() { return tasks::kMultioutputRegression; }

NamedOptions ByName(const MultioutputOptions& options) {
  NamedOptions named = ByName(options.each);
  if (!options.outputs.empty()) named.insert({"outputs", options.outputs});
  return named;
}

}  // namespace tallymark
