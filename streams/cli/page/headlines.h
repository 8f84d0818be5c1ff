#ifndef TALLYMARK_CLI_PAGE_HEADLINES_H_
#define TALLYMARK_CLI_PAGE_HEADLINES_H_

// Which metrics the page puts first, and what it calls them.

#include <string_view>
#include <vector>

#include "tallymark/report.h"

namespace tallymark::cli::page {

struct Headline {
  std::string_view name;
  std::string_view label;
};

// Those that the report has, the most telling first. If it has none of them, all its own.
std::vector<Headline> HeadlinesOf(const Report& report);

}  // namespace tallymark::cli::page

#endif  // TALLYMARK_CLI_PAGE_HEADLINES_H_
