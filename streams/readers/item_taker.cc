#include "readers/item_taker.h"

#include <utility>

#include "readers/input.h"
#include "tallymark/errors.h"
#include "tallymark/ids.h"

namespace tallymark::readers {
namespace {

GatherOptions GatherOptionsOf(const Input& input) {
  GatherOptions options = {.max_gathered = input.max_gathered};
  if (!input.skip_bad) return options;
  options.on_disagreement = [&input](const std::string& why) {
    input.Warn(text::Cat(why, " (counted as malformed, like any more such queries)"));
  };
  return options;
}

}  // namespace

void ItemTaker::Take(const Row& row, std::optional<Rejection> fault) {
  if (row.is_unreadable) {
    if (held().EndsWith(row.query)) return RejectLast(Rejection::kMalformed);
    unread_ = !unread_ || unread_ == row.query ? row.query : "";
    return;
  }
  const bool follows_unread = unread_ && !row.query.empty();
  if (follows_unread &&
      CanonicalId(*std::exchange(unread_, std::nullopt)) != CanonicalId(row.query)) {
    RejectLast(Rejection::kMalformed);
    has_guessed_ = true;
  }
  Append(row);
  if (follows_unread) RejectLast(Rejection::kMalformed);
  if (fault && !row.query.empty()) RejectLast(*fault);
}

bool ItemTaker::SettleLastLine() {
  if (!std::exchange(unread_, std::nullopt)) return true;
  RejectLast(Rejection::kMalformed);
  has_guessed_ = true;
  return held().has_query();
}

FileQueries::FileQueries(Tally& tally, const Input& input)
    : tally_(tally), input_(input), gatherer_(tally, GatherOptionsOf(input)) {}

ItemBuffer FileQueries::NewBuffer() const {
  return {tally_.like(), tally_.options().by.size(), tally_.options().window.has_value()};
}

void FileQueries::TakeAll(const ItemBuffer& items) {
  Row row;
  items.ForEach([&](std::string_view id, const AnyRow& item, std::span<const std::string_view> key,
                    int64_t time, std::optional<Rejection> /*fault*/) {
    if (!unread_) return gatherer_.Add(id, item, key, time);
    row.query = id;
    row.values = item;
    row.key.assign(key.begin(), key.end());
    row.time = time;
    Take(row);
  });
}

absl::Status FileQueries::Finish() {
  if (!SettleLastLine()) tally_.Reject(Rejection::kMalformed);
  TALLYMARK_RETURN_IF_ERROR(gatherer_.Finish());
  if (has_guessed_ && gatherer_.were_apart()) {
    return absl::InvalidArgumentError(
        "a line could not be read, and the rows are not sorted by query, so any query may lack a "
        "row; mend or remove that line");
  }
  if (has_guessed_)
    input_.Warn("a line does not show which query it is of, so those next to it are rejected");
  return absl::OkStatus();
}

}  // namespace tallymark::readers
