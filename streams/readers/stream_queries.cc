#include "readers/stream_queries.h"

#include <algorithm>
#include <vector>

namespace tallymark::readers {

using text::Cat;

StreamQueries::StreamQueries(const Input& input, Monitor& monitor)
    : input_(input),
      monitor_(monitor),
      open_(input.like, monitor.options().by.size(), input.schema.time.has_value()),
      given_(kQueriesRemembered) {}

void StreamQueries::Append(const Row& row) {
  if (!row.query.empty() && !open_.EndsWith(row.query)) GiveOpen();
  if (open_.size() >= kMaxQueryItems) {
    Note("too long", Cat("query ", text::Quoted(open_.last_id()), " has more than the limit of ",
                         kMaxQueryItems, " rows"));
    open_.RejectLast(Rejection::kMalformed);
    GiveOpen();
  }
  open_.Append(row.query, row.values, row.key, row.time);
  if (!open_.has_query()) GiveOpen();
}

// Rows without an id may be among those of the open query, and are given after it.
void StreamQueries::GiveOpen() {
  if (open_.size() == 0) return;
  Queries queries = open_.Gather();
  if (const absl::Status known = given_.RejectKnown(queries); !known.ok()) {
    Note("apart from their earlier rows", Cat(text::Message(known),
                                              ", but more of its rows come, so its figures are of "
                                              "a part of it; a stream must have each query's ",
                                              "rows together, and an id of its own for each query, "
                                              "while eval takes rows in any order"));
  } else if (!queries.agreement().ok()) {
    Note("their rows disagree", text::Message(queries.agreement()));
  }
  given_.Remember(queries);
  std::vector<std::string_view> key;
  for (size_t query = 0; query < queries.size(); ++query) {
    const Place place = PlaceOf(queries, query, key);
    const std::optional<Rejection> fault = queries.fault(query);
    const AddResult result =
        fault ? monitor_.Reject(*fault, place) : monitor_.Add(queries.Row(query), place);
    has_dropped_ |= result.dropped;
    took_any_ |= !fault && result;
    if (!result.rejection || result.rejection == Rejection::kMissing)
      newest_ = std::max(newest_, place.time);
    if (result.rejection && result.rejection != fault) {
      Note(Name(*result.rejection),
           Cat("query ", text::Quoted(queries.Id(query)), ": ", result.Why()));
    }
  }
  open_.Clear();
}

void StreamQueries::Note(std::string_view kind, std::string_view why) {
  if (first_fault_.empty()) first_fault_ = why;
  if (++rejected_[kind] == 1)
    input_.Warn(Cat(why, " (counted as rejected, like any more such queries)"));
}

std::optional<absl::Time> StreamQueries::open_time() const {
  if (!open_.has_query()) return std::nullopt;
  std::vector<std::string_view> key;
  return PlaceOf(open_.Gather(), 0, key).time;
}

void StreamQueries::Close() {
  if (!SettleLastLine()) monitor_.Reject(Rejection::kMalformed);
  GiveOpen();
}

void StreamQueries::Abandon() {
  if (open_.has_query()) {
    input_.Warn(Cat("query ", text::Quoted(open_.last_id()),
                    " may have more rows, so it is counted as missing; with `checkpoint`, the ",
                    "next run would finish it"));
  }
  open_.RejectLast(Rejection::kMissing);
  Close();
}

void StreamQueries::WarnOfOpen() const {
  if (!open_.has_query()) return;
  input_.Warn(Cat("query ", text::Quoted(open_.last_id()),
                  " may have more rows, so the checkpoint keeps it until another query starts"));
}

void StreamQueries::Summarize() const {
  for (const auto& [kind, count] : rejected_) {
    if (count > 1) input_.Warn(Cat("rejected ", count, " queries: ", kind));
  }
}

std::string StreamQueries::Save() const {
  Encoder out;
  open_.Encode(out);
  given_.Encode(out);
  out.Unsigned(unread_ ? 1 : 0);
  if (unread_) out.Bytes(*unread_);
  return std::move(out).Finish();
}

absl::Status StreamQueries::Restore(std::string_view saved) {
  if (saved.empty()) return absl::OkStatus();
  Decoder in(saved);
  open_.Decode(in);
  given_.Decode(in);
  if (in.Unsigned() != 0) unread_ = in.Bytes();
  return in.Finish();
}

}  // namespace tallymark::readers
