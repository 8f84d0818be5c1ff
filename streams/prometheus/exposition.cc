#include <prometheus/text_serializer.h>

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "tallymark/prometheus.h"
#include "tallymark/text.h"

namespace tallymark {
namespace {

using internal::Cat;
using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

std::string Identifier(std::string_view text) {
  std::string name(text);
  std::replace_if(
      name.begin(), name.end(),
      [](char c) { return !absl::ascii_isalnum(static_cast<unsigned char>(c)); }, '_');
  return name.empty() || !absl::ascii_isalpha(static_cast<unsigned char>(name.front()))
             ? "key_" + name
             : name;
}

// A label's name that is not yet taken.
std::string NewName(std::string_view wanted, std::set<std::string>& taken) {
  std::string name = Identifier(wanted);
  while (!taken.insert(name).second) name.insert(0, "key_");
  return name;
}

// Calls visit(labels, value) for each slice and the overflow.
template <class T, class Visit>
void ForEachSlice(const Breakdown<T>& breakdown, const Labels& constant, Visit visit) {
  std::set<std::string> taken = {"scope", "window", "job", "instance", "le", "quantile"};
  for (const auto& label : constant) taken.insert(label.name);
  std::vector<std::string> names;
  names.reserve(breakdown.keys.size());
  for (const std::string& key : breakdown.keys) names.push_back(NewName(key, taken));
  for (const auto& [key, value] : breakdown.slices) {
    Labels labels = {{"scope", "slice"}};
    for (size_t i = 0; i < names.size(); ++i)
      labels.push_back({names[i], internal::AsUtf8(key.values()[i])});
    visit(labels, value);
  }
  if (breakdown.overflow) visit({{"scope", "overflow"}}, *breakdown.overflow);
}

class Page {
 public:
  Page(std::string_view prefix, const ConstantLabels& constant) : prefix_(prefix) {
    std::set<std::string> taken = {"scope", "window", "reason", "side", "fate", "le", "quantile"};
    for (const auto& [name, value] : constant)
      constant_.push_back({NewName(name, taken), internal::AsUtf8(value)});
  }

  const Labels& constant() const { return constant_; }

  void Gauge(std::string_view name, std::string_view help, const Labels& labels, double value) {
    Series(name, help, MetricType::Gauge, labels).gauge.value = value;
  }

  void Counter(std::string_view name, std::string_view help, const Labels& labels, double value) {
    Series(Cat(name, "_total"), help, MetricType::Counter, labels).counter.value = value;
  }

  std::vector<prometheus::MetricFamily> Finish() && {
    std::vector<prometheus::MetricFamily> families;
    families.reserve(families_.size());
    for (auto& [name, family] : families_) families.push_back(std::move(family));
    return families;
  }

 private:
  prometheus::ClientMetric& Series(std::string_view name, std::string_view help, MetricType type,
                                   const Labels& labels) {
    const std::string full_name = Identifier(Cat(prefix_, "_", name));
    prometheus::MetricFamily& family = families_[full_name];
    if (family.metric.empty()) {
      // The serializer does not escape help.
      family = {full_name, internal::Printable(help), type, {}};
      std::replace(family.help.begin(), family.help.end(), '\\', '/');
    }
    Labels& all = family.metric.emplace_back().label = constant_;
    all.insert(all.end(), labels.begin(), labels.end());
    return family.metric.back();
  }

  std::string_view prefix_;
  Labels constant_;
  std::map<std::string, prometheus::MetricFamily> families_;
};

// `scope` is empty for a metric of the whole model, and otherwise such as "per_label_".
void AddFigure(std::string_view scope, const Report::Entry& entry, const Labels& labels,
               Page& page) {
  if (!entry.value) return;
  const std::string name = Cat(scope, entry.info.name);
  const std::string_view what = entry.info.formula.empty() ? entry.info.name : entry.info.formula;
  page.Gauge(name, Cat("Over the window: ", what, "."), labels, *entry.value);
  if (entry.wide_bounds) {
    page.Gauge(Cat(name, "_wide_bounds"),
               "How far apart its bounds are. It is present only while they are wide.", labels,
               entry.wide_bounds->high - entry.wide_bounds->low);
  }
  if (!entry.interval) return;
  page.Gauge(Cat(name, kLowerSuffix), "The lower end of its confidence interval.", labels,
             entry.interval->lower);
  page.Gauge(Cat(name, kUpperSuffix), "The upper end of its confidence interval.", labels,
             entry.interval->upper);
}

// The name of the label that tells outputs apart. It gives way to slice keys and constant labels.
std::string OutputLabel(const Breakdown<Report>& reports, const Labels& constant) {
  std::set<std::string> taken;
  for (const auto& label : constant) taken.insert(label.name);
  for (const std::string& key : reports.keys) NewName(key, taken);
  return NewName(reports.total.output_kind, taken);
}

void AddGauges(const std::string& window, const Breakdown<Report>& reports, Page& page) {
  const std::string output_label = OutputLabel(reports, page.constant());
  const auto add = [&](Labels labels, const Report& report) {
    labels.push_back({"window", window});
    page.Gauge("window_rows", "Rows in the window.", labels, static_cast<double>(report.rows));
    if (report.estimated_rows) {
      page.Gauge("window_estimated_rows", "Rows that the window's estimates are over.", labels,
                 static_cast<double>(*report.estimated_rows));
    }
    for (const Report::Entry& entry : report.metrics) {
      if (report.RowsOf(entry.info.name) > 0) AddFigure("", entry, labels, page);
    }
    if (report.rows == 0) return;
    labels.push_back({output_label, ""});
    for (const Report::Output& output : report.outputs) {
      labels.back().value = internal::AsUtf8(output.name);
      for (const Report::Entry& entry : output.metrics)
        AddFigure(Cat("per_", report.output_kind, "_"), entry, labels, page);
    }
  };
  add({{"scope", "total"}}, reports.total);
  ForEachSlice(reports, page.constant(), add);
  page.Gauge("window_rejected_rows", "Rows of the window that were rejected.", {{"window", window}},
             static_cast<double>(reports.total.rejected.total()));
}

void AddCounters(const Breakdown<Sums>& all, Page& page) {
  const auto add = [&](const Labels& labels, const Sums& sums) {
    page.Counter("rows", "Rows accepted.", labels, static_cast<double>(sums.rows));
    for (const auto& [name, value] : sums.totals)
      page.Counter(name, Cat("The running total of ", name, "."), labels, value);
  };
  // No total beside the slices, so that a sum over series counts each row once.
  if (all.keys.empty()) add({{"scope", "total"}}, all.total);
  ForEachSlice(all, page.constant(), add);
  for (size_t reason = 0; reason < kRejectionNames.size(); ++reason) {
    page.Counter("rejected_rows", "Rows rejected, by reason.",
                 {{"reason", std::string(kRejectionNames[reason])}},
                 static_cast<double>(all.total.rejected.counts[reason]));
  }
}

void AddJoin(const JoinCounts& counts, Page& page) {
  for (const auto& pair : {std::pair("prediction", counts.predictions), {"label", counts.labels}}) {
    const Labels side = {{"side", pair.first}};
    page.Counter("join_received", "Events given to the label join.", side,
                 static_cast<double>(pair.second.received));
    pair.second.ForEachOutcome([&](std::string_view outcome, uint64_t count) {
      const auto value = static_cast<double>(count);
      if (outcome == "pending")
        return page.Gauge("join_pending", "Events that wait for their other half.", side, value);
      page.Counter("join_settled", "Events that no longer wait, by outcome.",
                   {side[0], {"fate", std::string(outcome)}}, value);
    });
  }
  if (const std::optional<double> coverage = counts.coverage()) {
    page.Gauge("label_coverage", "The share of all predictions that have met their label.", {},
               *coverage);
  }
}

void AddCoverage(const std::string& window, const LabelCoverage& coverage, Page& page) {
  const Labels labels = {{"window", window}};
  page.Gauge("window_provisional", "1 while labels may still come for the window.", labels,
             coverage.provisional ? 1 : 0);
  if (const std::optional<double> share = coverage.share()) {
    page.Gauge("window_label_coverage", "The share of the window's predictions that have a label.",
               labels, *share);
  }
}

void AddStore(const StoreStatus& store, Page& page) {
  page.Gauge("store_up", "1 if the latest use of the store succeeded.", {},
             store.error.ok() ? 1 : 0);
  page.Gauge("store_held_rows", "Rows that this process has yet to send to the store.", {},
             static_cast<double>(store.held));
  page.Counter("store_dropped_rows", "Rows that found no room while the store took none.", {},
               static_cast<double>(store.dropped));
}

}  // namespace

Exposition Exposition::Of(Monitor::View view, absl::Time now) {
  Exposition exposition = {std::move(view.windows), std::move(view.sums), view.join,
                           std::move(view.labels),  std::nullopt,         std::move(view.store)};
  if (view.newest_row)
    exposition.newest_row_age = std::max(now - *view.newest_row, absl::ZeroDuration());
  return exposition;
}

std::vector<prometheus::MetricFamily> Exposition::Families(std::string_view prefix,
                                                           const ConstantLabels& constant) const {
  Page page(prefix, constant);
  for (const auto& [window, reports] : windows) AddGauges(internal::AsUtf8(window), reports, page);
  AddCounters(sums, page);
  if (join) AddJoin(*join, page);
  for (const auto& [window, coverage] : labels)
    AddCoverage(internal::AsUtf8(window), coverage, page);
  if (newest_row_age) {
    page.Gauge("newest_row_age_seconds", "How long ago the newest row or prediction was.", {},
               absl::ToDoubleSeconds(*newest_row_age));
  }
  if (store) AddStore(*store, page);
  return std::move(page).Finish();
}

void CounterStarts::Apply(Breakdown<Sums>& sums) {
  const std::lock_guard lock(mutex_);
  decltype(shown_)::value_type now(sums.slices.size());
  const auto show = [&](const SliceKey& key, Sums& of_slice) {
    now.insert(key);
    if (!shown_ || shown_->contains(key)) return;
    of_slice.rows = 0;
    for (auto& [name, total] : of_slice.totals) total = 0;
  };
  for (auto& [key, of_slice] : sums.slices) show(key, of_slice);
  if (sums.overflow) show({}, *sums.overflow);
  shown_ = std::move(now);
}

std::string PrometheusText(const std::vector<prometheus::MetricFamily>& families) {
  std::vector<prometheus::MetricFamily> merged;
  std::map<std::string_view, size_t> places;
  for (const prometheus::MetricFamily& family : families) {
    const auto [place, is_new] = places.try_emplace(family.name, merged.size());
    if (is_new) merged.push_back({family.name, family.help, family.type, {}});
    std::vector<prometheus::ClientMetric>& series = merged[place->second].metric;
    series.insert(series.end(), family.metric.begin(), family.metric.end());
  }
  return prometheus::TextSerializer().Serialize(merged);
}

}  // namespace tallymark
