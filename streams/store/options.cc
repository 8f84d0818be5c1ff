#include "store/options.h"

#include <array>

#include "tallymark/times.h"

namespace tallymark {
namespace {

constexpr OptionInfo kStoreUrl = {
    .name = "store",
    .type = OptionType::kText,
    .help =
        "Keep the rows in this database, such as sqlite:///quality.db or postgresql://host/db."};
constexpr OptionInfo kMonitorName = {
    .name = "name", .type = OptionType::kText, .help = "The name of the monitor in the store."};
constexpr OptionInfo kMaxHeld = {
    .name = "max_held",
    .type = OptionType::kWhole,
    .help = "The most rows that a process holds while the store takes none. Any more are dropped.",
    .default_value = 1e6,
    .min = 1};
constexpr OptionInfo kHourlyAfter = {
    .name = "hourly_after",
    .type = OptionType::kDuration,
    .help = "Merge the store's panes into hours this long after their windows have closed.",
    .default_value = "8d"};
constexpr OptionInfo kDailyAfter = {
    .name = "daily_after",
    .type = OptionType::kDuration,
    .help = "Merge the store's panes into UTC days this long after their windows have closed."};
constexpr OptionInfo kDropAfter = {
    .name = "drop_after",
    .type = OptionType::kDuration,
    .help = "Delete the store's panes this long after their windows have closed."};

constexpr auto kAges = std::to_array({std::pair(&kHourlyAfter, &StoreOptions::hourly_after),
                                      {&kDailyAfter, &StoreOptions::daily_after},
                                      {&kDropAfter, &StoreOptions::drop_after}});

}  // namespace

OptionList StoreOptions::Declared() {
  static constexpr std::array kAll = {&kStoreUrl,    &kMonitorName, &kMaxHeld,
                                      &kHourlyAfter, &kDailyAfter,  &kDropAfter};
  return kAll;
}

absl::StatusOr<StoreOptions> StoreOptions::From(const NamedOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(given, ReadOptions(options, Declared()));
  if (!given.contains(kStoreUrl.name)) {
    return absl::InvalidArgumentError(
        text::Cat("`", given.empty() ? "name" : given.begin()->first, "` needs `store`"));
  }
  if (!given.contains(kMonitorName.name))
    return absl::InvalidArgumentError("`store` needs `name`, the name of the monitor in it");
  StoreOptions own = {ValueOf(kStoreUrl, given).text(), ValueOf(kMonitorName, given).text()};
  if (given.contains(kMaxHeld.name))
    own.max_held = static_cast<uint64_t>(ValueOf(kMaxHeld, given).number());
  for (const auto& [option, field] : kAges) {
    if (!given.contains(option->name)) continue;
    const std::string age = ValueOf(*option, given).text();
    own.*field = age == "never" ? absl::InfiniteDuration() : ReadDuration(age);
    if (own.*field) continue;
    return absl::InvalidArgumentError(
        text::Cat("`", option->name, "` must be a duration, such as 90d, or never, but is ",
                  text::Quoted(age)));
  }
  return own;
}

namespace store {

absl::Status CheckName(std::string_view option, std::string_view text) {
  constexpr size_t kLongest = 1000;
  if (!text.empty() && text.size() <= kLongest && text::IsUtf8(text) &&
      text.find('\0') == std::string_view::npos)
    return absl::OkStatus();
  return absl::InvalidArgumentError(text::Cat("`", option, "` must be from 1 to ", kLongest,
                                              " bytes of UTF-8, but is ", text::Quoted(text)));
}

absl::Status CheckOptions(const StoreOptions& options) {
  if (options.max_held == 0) return absl::InvalidArgumentError("`max_held` must be at least 1");
  for (const auto& [option, field] : kAges) {
    if ((options.*field).value_or(absl::ZeroDuration()) < absl::ZeroDuration())
      return absl::InvalidArgumentError(text::Cat("`", option->name, "` cannot be negative"));
  }
  return CheckName(kMonitorName.name, options.name);
}

uint64_t MaxHeld(const StoreOptions& options) {
  return options.max_held.value_or(static_cast<uint64_t>(kMaxHeld.Default().number()));
}

absl::Duration DefaultHourlyAfter() { return *ReadDuration(kHourlyAfter.Default().text()); }

}  // namespace store
}  // namespace tallymark
