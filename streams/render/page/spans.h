#ifndef TALLYMARK_RENDER_PAGE_SPANS_H_
#define TALLYMARK_RENDER_PAGE_SPANS_H_

#include "tallymark/monitor.h"

namespace tallymark::render::page {

// As ReadForPage, from the start of the window that was current so long before now.
absl::StatusOr<History> ReadLatest(const Monitor& monitor, HistoryOptions options,
                                   absl::Duration span, absl::Time now);

}  // namespace tallymark::render::page

#endif  // TALLYMARK_RENDER_PAGE_SPANS_H_
