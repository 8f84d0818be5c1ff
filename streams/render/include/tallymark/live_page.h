#ifndef TALLYMARK_LIVE_PAGE_H_
#define TALLYMARK_LIVE_PAGE_H_

// The HTML report as a web server shows it, with a choice of monitor and span. Link
// tallymark::render; docs/monitor/history.md describes the page and its query.

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tallymark/render.h"

namespace tallymark {

// A monitor's history, to be shown by RenderPage. Unless the options give a `window`, it chooses
// one that suits the charts. It fails as Monitor::ReadHistory does.
absl::StatusOr<History> ReadForPage(const Monitor& monitor, HistoryOptions options);

// The monitors that a live page chooses from.
struct LiveMonitors {
  std::function<absl::StatusOr<std::vector<std::string>>()> names;
  // These two are given one of those names.
  std::function<absl::StatusOr<std::shared_ptr<const Monitor>>(const std::string&)> find;
  // The messages of its latest alerts, the newest first.
  std::function<std::vector<std::string>(const std::string&)> alerts = nullptr;
  std::function<absl::Time()> clock = absl::Now;
};

struct LivePage {
  // 200, 400 for a bad choice, 404 for an unknown monitor, or 503 if the monitors cannot be read.
  int http_status;
  std::string html;
};

// The page for the decoded parameters of a URL's query. It runs no script, links only to other
// queries, and has the browser reload it. A failure is a page too, which says what is wrong.
LivePage RenderLivePage(const LiveMonitors& monitors,
                        const std::multimap<std::string, std::string>& query);

// The headers to send with it.
std::multimap<std::string, std::string> LivePageHeaders();

}  // namespace tallymark

#endif  // TALLYMARK_LIVE_PAGE_H_
