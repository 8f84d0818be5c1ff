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

// Apart from each other, from our own labels, and from those of Prometheus.
std::vector<std::string> LabelNames(const std::vector<std::string>& keys) {
  std::set<std::string> taken = {"scope", "window", "job", "instance", "le", "quantile"};
  std::vector<std::string> names;
  for (const std::string& key : keys) {
    std::string& name = names.emplace_back(Identifier(key));
    while (!taken.insert(name).second) name.insert(0, "key_");
  }
  return names;
}

// Calls visit(labels, value) for each slice and the overflow.
template <class T, class Visit>
void ForEachSlice(const Breakdown<T>& breakdown, Visit visit) {
  const std::vector<std::string> names = LabelNames(breakdown.keys);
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
  explicit Page(std::string_view prefix) : prefix_(prefix) {}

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
    family.metric.emplace_back().label = labels;
    return family.metric.back();
  }

  std::string_view prefix_;
  std::map<std::string, prometheus::MetricFamily> families_;
};

void AddGauges(const std::string& window, const Breakdown<Report>& reports, Page& page) {
  const auto add = [&](Labels labels, const Report& report) {
    labels.push_back({"window", window});
    page.Gauge("window_rows", "Rows in the window.", labels, static_cast<double>(report.rows));
    if (report.rows == 0) return;
    for (const Report::Entry& entry : report.metrics) {
      if (!entry.value) continue;
      const std::string_view what =
          entry.info.formula.empty() ? entry.info.name : entry.info.formula;
      page.Gauge(entry.info.name, Cat("Over the window: ", what, "."), labels, *entry.value);
      if (!entry.interval) continue;
      page.Gauge(Cat(entry.info.name, kLowerSuffix), "The lower end of its confidence interval.",
                 labels, entry.interval->lower);
      page.Gauge(Cat(entry.info.name, kUpperSuffix), "The upper end of its confidence interval.",
                 labels, entry.interval->upper);
    }
  };
  add({{"scope", "total"}}, reports.total);
  ForEachSlice(reports, add);
}

void AddCounters(const Breakdown<Sums>& all, Page& page) {
  const auto add = [&](const Labels& labels, const Sums& sums) {
    page.Counter("rows", "Rows accepted.", labels, static_cast<double>(sums.rows));
    for (const auto& [name, value] : sums.totals)
      page.Counter(name, Cat("The running total of ", name, "."), labels, value);
  };
  // No total beside the slices, so that a sum over series counts each row once.
  if (all.keys.empty()) add({{"scope", "total"}}, all.total);
  ForEachSlice(all, add);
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

}  // namespace

std::vector<prometheus::MetricFamily> Exposition::Families(std::string_view prefix) const {
  Page page(prefix);
  for (const auto& [window, reports] : windows) AddGauges(internal::AsUtf8(window), reports, page);
  AddCounters(sums, page);
  if (join) AddJoin(*join, page);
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
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace tallymark
