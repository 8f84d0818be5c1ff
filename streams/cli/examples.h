#ifndef TALLYMARK_CLI_EXAMPLES_H_
#define TALLYMARK_CLI_EXAMPLES_H_

// The ends of the help pages.

namespace tallymark::cli {

inline constexpr const char* kOverview = R"(Examples:
  tallymark eval sales.csv --task regression --truth actual --pred forecast
  tallymark eval part1.csv --task binary --truth label --score p --save part1.state
  tallymark merge part*.state --format json
  tallymark watch log.jsonl --task regression --truth y --pred p --time t --window 1h
  tallymark report part1.state --output report.html
  tallymark history sqlite:///quality.db --name clicks --window 1d

Run tallymark COMMAND --help for a command's flags.
Exit status: 0 done, 1 bad data or state, 2 bad usage, 3 an alert fired.)";

inline constexpr const char* kEvalExamples = R"(Examples:
  tallymark eval sales.csv --task regression --truth actual --pred forecast --metrics all
  tallymark eval mail.csv --task binary --truth class --positive spam --score p --threshold 0.8
  tallymark eval pets.csv --task multiclass --truth species --score cat,dog,fish --metrics all
  tallymark eval searches.csv --task ranking --query q --truth relevance --score s --k 5,10
  tallymark eval tags.csv --task multilabel --truth cat,dog --score p_cat,p_dog
  tallymark eval demand.csv --task quantiles --truth sold --pred low,high --levels 0.1,0.9
  tallymark eval sizes.csv --task regression --truth width,height --pred p_width,p_height
  tallymark eval log.csv --task binary --truth y --score p --by model --time t --window 1d
  tallymark eval scores.csv --task binary --truth y --score p --labels truth.csv --id id
  tallymark eval trial.csv --task binary --truth y --score champion --versus challenger
  tallymark eval logits.csv.gz --task binary --truth y --score z --score-kind logit
  tallymark eval log.jsonl --task multiclass --truth y --score output.probs --classes cat,dog
  tallymark eval may.csv --task binary --truth y --score p --time t --window 1h \
      --store sqlite:///quality.db --name clicks --source may

Rows with a missing value (empty, NA, NaN, null and the like; see --missing) are skipped and counted.
Any other bad row stops the run, unless --skip-bad.)";

inline constexpr const char* kMergeExamples = R"(Examples:
  tallymark merge part*.state --save total.state
  tallymark merge total.state --metrics roc_auc,log_loss --format json

The result has the bytes of one pass over all the rows, in whatever order the states come.)";

inline constexpr const char* kWatchExamples = R"(Examples:
  consumer | tallymark watch --task regression --truth y --pred p --last 1000 --every 100
  tallymark watch app.log --task regression --truth y --pred p --time t --window 1h \
      --follow --checkpoint app.state --store sqlite:///quality.db --name prices
  tallymark watch log.csv --task regression --truth y --pred p --time t --window 1h --step 5m \
      --alert 'rmse>3' --min-rows 100
  consumer | tallymark watch --task binary --truth clicked --score p --time t --window 1h \
      --id request --wait 10m --default-label 0 --listen 9464 --checkpoint clicks.state

A duration is like 500ms, 30s, 5m, 1h30m, 1d or 2w. Bad rows are counted, and the run goes on.)";

inline constexpr const char* kHistoryExamples = R"(Examples:
  tallymark history sqlite:///quality.db --name clicks --window 1d --tz Europe/Paris
  tallymark history postgresql://host/db --name clicks --from 2024-05-01 --to 2024-06-01 --save may.state
  tallymark history hourly.state --window 1mo --by region --format csv)";

inline constexpr const char* kServeExamples = R"(Examples:
  tallymark serve sqlite:///quality.db --listen 9464
  tallymark serve postgresql://host/db --listen 0.0.0.0:9464 --alert 'roc_auc<0.7,rows>=500'

It only reads the store, and it has no login: whoever can reach the port sees every monitor.)";

inline constexpr const char* kMetricsExamples = R"(Example:
  tallymark metrics --task binary)";

inline constexpr const char* kCurveExamples = R"(Examples:
  tallymark curve clicks.state --kind roc --format csv
  tallymark eval clicks.csv --task binary --truth y --score p --metrics default,calibration --save s
  tallymark curve s --kind calibration)";

inline constexpr const char* kThresholdExamples = R"(Examples:
  tallymark threshold fraud.state --threshold 0.8 --prevalence 0.002
  tallymark threshold fraud.state --best cost --fp-cost 1 --fn-cost 40
  tallymark threshold fraud.state --min-precision 0.9
Each slice and window gets its own best threshold.)";

inline constexpr const char* kCompareExamples = R"(Examples:
  tallymark compare last_week.state this_week.state
  tallymark compare last_week.state this_week.state --rank-by recall --by region
  tallymark compare last_week.state this_week.state --view full
Differences have intervals, and slices are tested, if both states were made with --intervals. For
two models on the same rows, eval --versus is sharper.)";

inline constexpr const char* kGapsExamples = R"(Example:
  tallymark eval loans.csv --task binary --truth repaid --score p --by sex,age --save loans.state
  tallymark gaps loans.state --by sex --metrics selection_rate,recall,fpr)";

inline constexpr const char* kReportExamples = R"(Examples:
  tallymark eval log.csv --task binary --truth y --score p --metrics all --intervals \
      --by region --time t --window 1d --save week.state
  tallymark report week.state --title 'Clicks, week 19' --output week.html
  tallymark report last_week.state week.state --output changes.html
  tallymark report sqlite:///quality.db --name clicks --from 2024-05-01 --output may.html)";

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_EXAMPLES_H_
