#include "cli/commands.h"
#include "cli/files.h"
#include "cli/flag_values.h"
#include "cli/format.h"
#include "tallymark/thresholds.h"

namespace tallymark::cli {
namespace {

absl::StatusOr<ThresholdRule> BestRule(const ThresholdFlags& flags) {
  if (flags.best == "f1") return threshold::BestFBeta{1};
  if (flags.best == "informedness") return threshold::BestInformedness();
  if (flags.best == "fbeta") {
    TALLYMARK_ASSIGN_OR_RETURN(beta, OptionalNumberFlag("--beta", flags.beta));
    return threshold::BestFBeta{beta};
  }
  TALLYMARK_ASSIGN_OR_RETURN(fp, NumberFlag("--fp-cost", flags.fp_cost, 1));
  TALLYMARK_ASSIGN_OR_RETURN(fn, NumberFlag("--fn-cost", flags.fn_cost, 1));
  return threshold::LeastCost{fp, fn};
}

template <class Rule>
absl::StatusOr<ThresholdRule> RuleWith(std::string_view name, const Flag& flag) {
  TALLYMARK_ASSIGN_OR_RETURN(number, NumberFlag(name, flag, 0));
  return Rule{number};
}

absl::StatusOr<ThresholdRule> RuleOf(const ThresholdFlags& flags) {
  if (!!flags.threshold + !!flags.best + !!flags.min_precision + !!flags.max_fpr > 1)
    return UsageError("give only one of --threshold, --best, --min-precision and --max-fpr");
  if (flags.best != "fbeta")
    TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--beta", flags.beta}}, "needs --best fbeta"));
  if (flags.best != "cost") {
    TALLYMARK_RETURN_IF_ERROR(
        NoneOf({{"--fp-cost", flags.fp_cost}, {"--fn-cost", flags.fn_cost}}, "needs --best cost"));
  }
  if (flags.best) return BestRule(flags);
  if (flags.threshold) return RuleWith<threshold::Near>("--threshold", flags.threshold);
  if (flags.max_fpr) return RuleWith<threshold::MaxFpr>("--max-fpr", flags.max_fpr);
  if (flags.min_precision)
    return RuleWith<threshold::MinPrecision>("--min-precision", flags.min_precision);
  return threshold::Own();
}

}  // namespace

absl::Status Run(const ThresholdFlags& flags) {
  TALLYMARK_ASSIGN_OR_RETURN(rule, RuleOf(flags));
  TALLYMARK_ASSIGN_OR_RETURN(prevalence, OptionalNumberFlag("--prevalence", flags.prevalence));
  TALLYMARK_ASSIGN_OR_RETURN(tally, LoadTally(flags.file));
  const absl::StatusOr<Result> result = tally.Read(
      [&](const AnyAccumulator& each) { return AtThreshold(each.view(), rule, prevalence); });
  if (absl::IsInvalidArgument(result.status())) return BlamingUsage(result).status();
  TALLYMARK_RETURN_IF_ERROR(result.status());
  return Print(Format(*result, flags.format));
}

}  // namespace tallymark::cli
