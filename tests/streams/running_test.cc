// Whatever a container caches or keeps running must have the bytes of plain merging.

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>

#include "any_state.h"
#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"
#include "tallymark/last_rows.h"
#include "tallymark/metric_set.h"
#include "tallymark/multiclass.h"
#include "tallymark/recorder.h"
#include "tallymark/regression.h"
#include "tallymark/sliced.h"
#include "tallymark/windowed.h"

namespace tallymark::test {
namespace {

// A user's own state, which containers can only merge. That makes it the oracle.
template <class S>
struct Unhooked : S {
  explicit Unhooked(S state) : S(std::move(state)) {}
  Unhooked Empty() const { return Unhooked(S::Empty()); }
  static absl::StatusOr<Unhooked> Parse(std::string_view bytes) {
    return internal::Wrap<Unhooked>(S::Parse(bytes));
  }
  static absl::StatusOr<Unhooked> ParseAfter(internal::EarlierParts& earlier,
                                             std::string_view bytes) {
    return internal::Wrap<Unhooked>(S::ParseAfter(earlier, bytes));
  }
};

static_assert(internal::CanRun<Binary> && internal::CanRun<Sliced<Multiclass>> &&
              internal::CanRun<internal::AnyState> && !internal::CanRun<Unhooked<Binary>> &&
              !internal::CanRun<Sliced<Unhooked<Binary>>>);

// A user's statistic that cannot subtract.
struct LeastTruth {
  static constexpr std::string_view kId = "least_truth";
  double value = HUGE_VAL;

  void Add(const Block& block) {
    for (const double truth : block.truths()) value = std::min(value, truth + 0.0);
  }
  void Merge(const LeastTruth& other) { value = std::min(value, other.value); }
  void Encode(Encoder& out) const { out.Double(value); }
  void Decode(Decoder& in) { value = in.Double(); }
  void Export(std::string_view id, Sums& sums) const { sums.totals.emplace_back(id, value); }
};

struct Trough : RegressionMetric {
  static constexpr MetricInfo kInfo = {"trough"};
  static MetricValue Compute(const LeastTruth& least) { return {least.value}; }
};

// Traffic that now and then changes its volume, its weights, its keys and how many scores it has,
// so that histograms coarsen and become fine again, and slices overflow and then fit.
class Traffic {
 public:
  explicit Traffic(uint64_t seed) : random_(seed) {}

  void Change() {
    most_rows_ = std::array{1, 3, 12, 160}[random_.Below(4)];
    scores_ = std::array{3, 11, 40, 1'000'000}[random_.Below(4)];
    weighting_ = random_.Below(6);
    first_key_ = random_.Below(4);
    keys_ = 1 + random_.Below(6);
  }

  int Rows() { return random_.Between(1, most_rows_); }
  SliceKey Key() { return {std::to_string(first_key_ + random_.Below(keys_))}; }

  Row Numbers() { return {static_cast<double>(random_.Below(2)), Score(), Weight()}; }

  ClassRow Classes() {
    ClassRow row;
    row.truth = std::to_string(random_.Below(3));
    row.scores = {Score(), Score(), Score()};
    row.weight = Weight();
    return row;
  }

 private:
  double Score() { return static_cast<double>(random_.Between(0, scores_)) / scores_; }

  double Weight() {
    if (weighting_ == 0) return random_.Uniform();
    if (weighting_ > 1) return 1;
    return std::array{0.0, -1.0, 1e-300, 1e-20, 7.0, 5e9, kMaxWeight}[random_.Below(7)];
  }

  Random random_;
  int most_rows_ = 3;
  int scores_ = 40;
  uint64_t weighting_ = 2;
  uint64_t first_key_ = 0;
  uint64_t keys_ = 2;
};

// Each of these passes the arguments of a state's Add to `add`.
const auto kNumberRow = [](Traffic& traffic, auto add) {
  const Row row = traffic.Numbers();
  add(row.truth, row.prediction, row.weight);
};
const auto kClassRow = [](Traffic& traffic, auto add) { add(traffic.Classes()); };
const auto kSlicedRow = [](Traffic& traffic, auto add) {
  // A key without values is malformed.
  const SliceKey key = traffic.Rows() == 12 ? SliceKey() : traffic.Key();
  kNumberRow(traffic, [&](auto... values) { add(key, values...); });
};
const auto kAnyRow = [](Traffic& traffic, auto add) {
  const Row row = traffic.Numbers();
  add(traffic.Key(), AnyRow({row.truth, row.prediction}, row.weight));
};

std::vector<std::pair<std::string, double>> AllSums(const Breakdown<Sums>& breakdown) {
  std::vector<std::pair<std::string, double>> all;
  const auto append = [&](const std::string& name, const Sums& sums) {
    all.emplace_back(name, static_cast<double>(sums.rows + 1000 * sums.rejected.total()));
    all.insert(all.end(), sums.totals.begin(), sums.totals.end());
  };
  append("total", breakdown.total);
  for (const auto& [key, sums] : breakdown.slices) append(key.values()[0], sums);
  if (breakdown.overflow) append("overflow", *breakdown.overflow);
  return all;
}

using WindowBytes = std::vector<std::pair<absl::Time, std::string>>;

auto AppendTo(WindowBytes& windows) {
  return [&](const auto& window) { windows.emplace_back(window.end, window.state.Serialize()); };
}

// The same windows twice: as they run, and as plain merging has them.
template <class S>
struct Twins {
  Windowed<S> running;
  Windowed<Unhooked<S>> plain;

  void Advance(absl::Time now, bool one_by_one) {
    WindowBytes closed, expected;
    while (const auto window = one_by_one ? running.CloseNext(now) : std::nullopt)
      AppendTo(closed)(*window);
    running.AdvanceTo(now, AppendTo(closed));
    plain.AdvanceTo(now, AppendTo(expected));
    EXPECT_TRUE(closed == expected);
  }

  void CompareARead(Random& random) const {
    const WindowOptions options = running.options();
    const uint64_t kind = random.Below(12);
    if (kind == 0) {
      WindowBytes listed, expected;
      running.ForEachOpenWindow(AppendTo(listed));
      plain.ForEachOpenWindow(AppendTo(expected));
      EXPECT_TRUE(listed == expected);
    } else if (kind <= 2) {
      const S total = running.Total();
      EXPECT_TRUE(SameBytes(total, plain.Total()));
      EXPECT_EQ(running.rows(), total.rows());
      EXPECT_EQ(running.rejected(), total.rejected());
      EXPECT_EQ(AllSums(running.TotalSums()), AllSums(plain.TotalSums()));
    } else if (kind <= 5) {
      // There are more of these than a cache keeps.
      const absl::Duration span = *options.step * random.Between(2, 6);
      const absl::Duration delay = options.lateness / 4 * random.Between(0, 4);
      EXPECT_TRUE(
          SameBytes(running.Current(span, delay)->state, plain.Current(span, delay)->state));
    } else {
      EXPECT_TRUE(SameBytes(running.Current().state, plain.Current().state));
    }
  }
};

template <class S, class MakeRow>
void RunSchedule(const S& like, MakeRow make_row, const WindowOptions& options, uint64_t seed) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  Random random(seed);
  Traffic traffic(seed);
  // They share panes and one cache, and diverge.
  std::vector<Twins<S>> copies(2, {*Windowed<S>::Create(options, like),
                                   *Windowed<Unhooked<S>>::Create(options, Unhooked<S>(like))});
  absl::Time now = absl::FromUnixSeconds(-100);
  for (int step = 0; step < 500 && !testing::Test::HasFailure(); ++step) {
    if (random.Below(25) == 0) traffic.Change();
    const size_t which = random.Below(8) == 0 ? 1 : 0;
    Twins<S>& twins = copies[which];
    Twins<S>& other = copies[1 - which];
    now += absl::Seconds(random.Below(80) == 0 ? random.Between(5, 40) : random.Between(0, 1));
    if (random.Below(4) > 0) twins.Advance(now, random.Below(2) == 0);

    const absl::Time time = now - absl::Seconds(random.Below(4) == 0 ? random.Between(0, 25) : 0);
    for (int rows = traffic.Rows(); rows > 0; --rows) {
      make_row(traffic, [&](const auto&... values) {
        EXPECT_EQ(twins.running.Add(time, values...), twins.plain.Add(time, values...));
      });
    }
    const uint64_t event = random.Below(60);
    if (event < 3) other = twins;
    if (event == 3) twins.running.Compact();
    if (event == 4) twins.running = *Windowed<S>::Parse(twins.running.Serialize());
    if (event == 5) {
      EXPECT_TRUE(Succeeds(twins.running.Merge(other.running)));
      EXPECT_TRUE(Succeeds(twins.plain.Merge(other.plain)));
    }
    for (int reads = random.Between(0, 2); reads > 0; --reads)
      (random.Below(8) == 0 ? other : twins).CompareARead(random);
  }
  for (const Twins<S>& twins : copies) EXPECT_TRUE(SameBytes(twins.running, twins.plain));
}

template <class S, class MakeRow>
void RunSchedules(const S& like, MakeRow make_row) {
  using absl::Seconds;
  for (uint64_t seed = 0; seed < 6; ++seed) {
    RunSchedule(like, make_row,
                seed % 2 == 0 ? WindowOptions{Seconds(12), Seconds(1), Seconds(8)}
                              : WindowOptions{Seconds(15), Seconds(2)},
                seed);
  }
}

Binary FewBins() { return *Binary::Create({.metrics = {"everything"}, .bins = 16}); }
Sliced<Binary> FewSlices() { return *Sliced<Binary>::Create({{"k"}, 4}, FewBins()); }

TEST(RunningWindows, OfHistograms) { RunSchedules(FewBins(), kNumberRow); }

TEST(RunningWindows, OfExactAndFittedBins) {
  const WindowOptions options = {absl::Seconds(12), absl::Seconds(1), absl::Seconds(8)};
  RunSchedule(*Binary::Create({.bins = kExactBins}), kNumberRow, options, 1);
  RunSchedule(*Binary::Create({.bins_from = std::vector{0.0, 0.1, 0.5, 0.7}}), kNumberRow, options,
              2);
}

TEST(RunningWindows, OfQuantilesAndAMaximum) {
  RunSchedules(
      *Regression::Create({.metrics = {"default", "max_error", "p90_absolute_error"}, .bins = 8}),
      kNumberRow);
}

TEST(RunningWindows, OfClasses) {
  RunSchedules(*Multiclass::Create({.metrics = {"all"}, .classes = {"0", "1", "2"}, .bins = 16}),
               kClassRow);
}

TEST(RunningWindows, OfAUsersStatisticThatCannotSubtract) {
  RunSchedules(MetricSet<Mae, Trough>(), kNumberRow);
}

TEST(RunningWindows, OfSlicesThatOverflow) { RunSchedules(FewSlices(), kSlicedRow); }

TEST(RunningWindows, OfEitherLayoutAtRunTime) {
  using internal::AnyState;
  RunSchedules(AnyState(FewBins()), kAnyRow);
  RunSchedules(AnyState(*AnyState::Slices::Create({{"k"}, 4}, FewBins())), kAnyRow);
}

TEST(RunningWindows, CatchUpWithMoreChangesThanAreLogged) {
  auto windows = *Windowed<Regression>::Create({absl::Seconds(300), absl::Seconds(1)});
  Regression all;
  for (int round = 0; round < 3; ++round) {
    for (int second = 0; second < 300; ++second) {
      windows.Add(absl::FromUnixSeconds(second), round, second);
      all.Add(round, second);
    }
    EXPECT_TRUE(SameBytes(windows.Current().state, all));
  }
}

template <class... Keys, class S, class MakeRow>
void RunLastRows(const S& like, MakeRow make_row) {
  for (const size_t size : {5, 300, 1200}) {
    Random random(size);
    Traffic traffic(size);
    auto running = *LastRows<S, Keys...>::Create(size, like);
    std::deque<std::function<void(S&)>> plain;
    auto saved = std::pair(running, plain);
    for (int step = 0; step < 250; ++step) {
      if (random.Below(30) == 0) traffic.Change();
      if (random.Below(40) == 0) saved = {running, plain};
      if (random.Below(80) == 0) std::tie(running, plain) = saved;
      for (int rows = random.Below(50) == 0 ? 900 : traffic.Rows(); rows > 0; --rows) {
        make_row(traffic, [&](const auto&... values) {
          if (running.Add(values...)) plain.emplace_back([=](S& state) { state.Add(values...); });
          if (plain.size() > size) plain.pop_front();
        });
      }
      S fresh = like.Empty();
      for (const auto& add : plain) add(fresh);
      ASSERT_TRUE(SameBytes(running.Current(), fresh)) << size << ", step " << step;
    }
  }
}

TEST(RunningLastRows, OfHistograms) { RunLastRows(FewBins(), kNumberRow); }
TEST(RunningLastRows, OfAUsersStatistic) { RunLastRows(MetricSet<Mae, Trough>(), kNumberRow); }
TEST(RunningLastRows, OfSlicesThatOverflow) { RunLastRows<SliceKey>(FewSlices(), kSlicedRow); }

TEST(AUsersOwnState, WorksInSlicesInWindowsInARecorder) {
  using Own = Unhooked<Binary>;
  const WindowOptions options = {absl::Seconds(10), absl::Seconds(1)};
  Recorder recorder(*Windowed<Sliced<Own>>::Create(
      options, *Sliced<Own>::Create(FewSlices().options(), Own(FewBins()))));
  auto expected = *Windowed<Sliced<Binary>>::Create(options, FewSlices());
  for (int second = 0; second < 30; ++second) {
    recorder.Add(absl::FromUnixSeconds(second), "a", second % 2, second / 30.0);
    expected.Add(absl::FromUnixSeconds(second), "a", second % 2, second / 30.0);
    EXPECT_TRUE(SameBytes(recorder.Snapshot().Current().state, expected.Current().state));
  }
}

}  // namespace
}  // namespace tallymark::test
