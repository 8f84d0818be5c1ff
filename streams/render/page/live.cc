// The live page: its query, its links and its form.

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "render/page/sections.h"
#include "render/page/spans.h"
#include "tallymark/live_page.h"

namespace tallymark {
namespace render::page {
namespace {

// The parameters of a query. One with an empty value, as a form sends it, is not there.
using Choice = std::map<std::string, std::string>;

constexpr auto kParameters = std::to_array<std::string_view>(
    {"name", "last", "from", "to", "window", "tz", "by", "rank_by", "min_rows", "refresh"});
constexpr auto kPresets = std::to_array({std::pair("1h", "Hour"),
                                         {"1d", "Day"},
                                         {"7d", "Week"},
                                         {"30d", "30 days"},
                                         {"365d", "Year"},
                                         {"all", "All"}});
constexpr int kUsualRefresh = 10;
constexpr absl::Duration kLongestSpan = absl::Hours(24 * 365 * 100);

std::string Get(const Choice& choice, const std::string& name) {
  const auto found = choice.find(name);
  return found != choice.end() ? found->second : "";
}

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += absl::ascii_isalnum(byte) || c == '-' || c == '.' || c == '_'
                   ? std::string(1, c)
                   : absl::StrFormat("%%%02X", byte);
  }
  return encoded;
}

// A link to the same choice with these changes.
Html Link(const std::string& label, Choice choice, const Choice& changes, bool is_current) {
  for (const auto& [name, value] : changes) choice[name] = value;
  std::vector<std::string> pairs;
  for (const auto& [name, value] : choice) {
    if (!value.empty()) pairs.push_back(Cat(name, "=", PercentEncoded(value)));
  }
  return Html::Element(
      "a", {{"href", Cat("?", Join(pairs, "&"))}, {"aria-current", is_current ? "true" : "false"}},
      label);
}

Html SpanForm(const Choice& choice) {
  Html fields;
  for (const char* name : {"name", "last", "rank_by", "min_rows"}) {
    if (choice.contains(name))
      fields +=
          Html::Void("input", {{"type", "hidden"}, {"name", name}, {"value", choice.at(name)}});
  }
  const auto add = [&](const char* name, const char* label, const char* example) {
    fields += Tag("label", Tag("small", label) + Html::Void("input", {{"name", name},
                                                                      {"value", Get(choice, name)},
                                                                      {"placeholder", example}}));
  };
  add("from", "From", "2024-05-01");
  add("to", "Up to", "2024-05-01 12:00");
  add("window", "Window", "1h, 1d, 1w, 1mo");
  add("tz", "Time zone", "Europe/Paris");
  add("by", "Slice by", "all keys");
  return Tag("form", fields + Tag("button", "Show"));
}

// A reload would wipe what has been typed, so only a page that stands still has the form.
Html Navigation(const std::vector<std::string>& names, Choice choice, bool has_form) {
  if (names.empty()) return {};
  if (has_form) choice.erase("refresh");
  Html monitors = Tag("span", "Monitor");
  for (const std::string& name : names)
    monitors += Link(name, choice, {{"name", name}, {"by", ""}, {"rank_by", ""}},
                     name == Get(choice, "name"));
  const bool is_custom = choice.contains("from") || choice.contains("to");
  Html spans = Tag("span", "Span");
  for (const auto& [last, label] : kPresets) {
    spans += Link(label, choice, {{"last", last}, {"from", ""}, {"to", ""}, {"window", ""}},
                  !is_custom && last == Get(choice, "last"));
  }
  spans += Link("Other…", choice, {{"refresh", "0"}}, is_custom);
  return Tag("nav",
             Tag("div", monitors) + Tag("div", spans) + (has_form ? SpanForm(choice) : Html()));
}

Html LatestAlerts(const std::vector<std::string>& messages) {
  Html lines;
  for (const std::string& message : messages) lines += Tag("small", message);
  return lines.empty() ? lines : Tag("p", "warning", Tag("strong", "Latest alerts") + lines);
}

// Makes one page, and keeps what it has learnt for the page about a failure.
class Visit {
 public:
  explicit Visit(const LiveMonitors& monitors) : monitors_(monitors) {}

  LivePage Answer(const std::multimap<std::string, std::string>& query) {
    const absl::StatusOr<Html> body = Show(query);
    if (body.ok()) return Finish(200, Get(choice_, "name"), *body);
    const bool is_choice =
        absl::IsInvalidArgument(body.status()) || absl::IsResourceExhausted(body.status());
    const int status = is_unknown_ ? 404 : is_choice && !names_.empty() ? 400 : 503;
    const std::string title = status == 404   ? "No such monitor"
                              : status == 400 ? "That cannot be shown"
                                              : "The store cannot be read";
    if (status != 503) refresh_ = 0;
    const std::string why =
        Respell(Message(body.status()), [](std::string_view option) { return Quoted(option); });
    return Finish(status, title, Tag("header", Tag("h1", title) + Tag("p", "warning", why)));
  }

 private:
  LivePage Finish(int status, const std::string& title, const Html& body) const {
    const Html reload =
        refresh_ == 0 ? Html()
                      : Html::Void("meta", {{"http-equiv", "refresh"}, {"content", Cat(refresh_)}});
    return {status, Document(title.empty() ? "Tallymark" : title,
                             Navigation(names_, choice_, refresh_ == 0) + body, reload)};
  }

  absl::Status Choose(const std::multimap<std::string, std::string>& query) {
    absl::Status status;
    for (const auto& [name, value] : query) {
      // A key or a monitor may have spaces in its name.
      const std::string given =
          name == "name" || name == "by" ? value : std::string(absl::StripAsciiWhitespace(value));
      if (std::ranges::count(kParameters, name) == 0) {
        status.Update(absl::InvalidArgumentError(Cat("the address has the parameter ", Quoted(name),
                                                     ", which is none of ", Join(kParameters))));
      } else if (!given.empty() && !choice_.emplace(name, given).second) {
        status.Update(absl::InvalidArgumentError(Cat("`", name, "` is given twice")));
      }
    }
    choice_.try_emplace("name", names_.front());
    if (choice_.contains("refresh") &&
        (!absl::SimpleAtoi(choice_["refresh"], &refresh_) || refresh_ < 0))
      status.Update(
          absl::InvalidArgumentError("`refresh` must be a number of seconds, or 0 for never"));
    return status;
  }

  NamedOptions Chosen(OptionList declared) const {
    NamedOptions all(choice_.begin(), choice_.end());
    return TakeOptions(all, declared);
  }

  // Without a choice it is the last day or, if that has nothing, all there is.
  absl::StatusOr<History> ReadSpan(const Monitor& monitor) {
    TALLYMARK_ASSIGN_OR_RETURN(options, HistoryOptions::From(Chosen(HistoryOptions::Declared())));
    if (options.from || options.to || Get(choice_, "last") == "all")
      return ReadForPage(monitor, options);
    const bool is_default = choice_.try_emplace("last", "1d").second;
    const std::optional<absl::Duration> span = ReadDuration(choice_["last"]);
    if (!span || *span > kLongestSpan) {
      return absl::InvalidArgumentError(
          Cat("`last` must be all, or a duration of up to 100 years such as 6h or 7d, but is ",
              Quoted(choice_["last"])));
    }
    TALLYMARK_ASSIGN_OR_RETURN(history, ReadLatest(monitor, options, *span, monitors_.clock()));
    if (!is_default || !history.windows->empty()) return std::move(history);
    choice_["last"] = "all";
    return ReadForPage(monitor, options);
  }

  absl::StatusOr<Html> Show(const std::multimap<std::string, std::string>& query) {
    TALLYMARK_ASSIGN_OR_RETURN(names, monitors_.names());
    names_ = std::move(names);
    if (names_.empty())
      return Tag("header",
                 Tag("h1", "No monitors yet") + Tag("p", "Nothing has written to this store."));
    TALLYMARK_RETURN_IF_ERROR(Choose(query));
    const std::string name = choice_["name"];
    is_unknown_ = std::ranges::count(names_, name) == 0;
    if (is_unknown_)
      return absl::NotFoundError(Cat("the store has no monitor named ", Quoted(name)));
    TALLYMARK_ASSIGN_OR_RETURN(options, PageOptions::From(Chosen(PageOptions::Declared())));
    options.title = name;
    TALLYMARK_ASSIGN_OR_RETURN(monitor, monitors_.find(name));
    TALLYMARK_ASSIGN_OR_RETURN(history, ReadSpan(*monitor));
    TALLYMARK_ASSIGN_OR_RETURN(body, Body(history, options));
    return (monitors_.alerts ? LatestAlerts(monitors_.alerts(name)) : Html()) + body;
  }

  const LiveMonitors& monitors_;
  std::vector<std::string> names_;
  Choice choice_;
  int refresh_ = kUsualRefresh;
  bool is_unknown_ = false;
};

}  // namespace
}  // namespace render::page

LivePage RenderLivePage(const LiveMonitors& monitors,
                        const std::multimap<std::string, std::string>& query) {
  return render::page::Visit(monitors).Answer(query);
}

std::multimap<std::string, std::string> LivePageHeaders() {
  return {{"Content-Security-Policy",
           "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; "
           "frame-ancestors 'none'"},
          {"X-Content-Type-Options", "nosniff"},
          {"Referrer-Policy", "no-referrer"},
          {"Cache-Control", "no-store"}};
}

}  // namespace tallymark
