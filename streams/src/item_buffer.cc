#include <algorithm>

#include "tallymark/gathering.h"
#include "tallymark/ids.h"

namespace tallymark {

ItemBuffer::ItemBuffer(const AnyAccumulator& like, size_t keys, bool timed)
    : like_(like), timed_(timed), columns_(RowColumns(like.settings()).size()), keys_(keys) {}

void ItemBuffer::Append(std::string_view id, const AnyRow& item,
                        std::span<const std::string_view> key, int64_t time) {
  if (item.weight != 1 || !weights_.empty()) {
    weights_.resize(size(), 1);
    weights_.push_back(item.weight);
  }
  if (!faults_.empty()) faults_.emplace_back();
  const bool goes_on = !ids_.empty() && names_.values()[static_cast<size_t>(ids_.back())] == id;
  ids_.push_back(goes_on ? ids_.back() : names_.CodeOf(id));
  if (!id.empty()) named_ = size();
  for (size_t place = 0; place < columns_.size(); ++place)
    columns_[place].push_back(item.numbers[place]);
  for (size_t place = 0; place < keys_.size(); ++place) keys_[place].Append(key[place]);
  if (timed_) times_.push_back(time);
}

void ItemBuffer::RejectLast(Rejection reason) {
  if (!has_query()) return;
  faults_.resize(size());
  faults_[named_ - 1] = std::min(faults_[named_ - 1].value_or(reason), reason);
}

void ItemBuffer::Clear() {
  names_.Clear();
  ids_.clear();
  named_ = 0;
  for (std::vector<double>& column : columns_) column.clear();
  for (TextDictionary& key : keys_) key.Clear();
  times_.clear();
  weights_.clear();
  faults_.clear();
}

std::string_view ItemBuffer::last_id() const {
  if (!has_query()) return {};
  return names_.values()[static_cast<size_t>(ids_[named_ - 1])];
}

bool ItemBuffer::EndsWith(std::string_view id) const {
  return has_query() && (last_id() == id || CanonicalId(last_id()) == CanonicalId(id));
}

void ItemBuffer::ForEach(Visit visit) const {
  AnyRow item;
  item.numbers.resize(columns_.size());
  std::vector<std::string_view> key(keys_.size());
  for (size_t at = 0; at < size(); ++at) {
    for (size_t place = 0; place < columns_.size(); ++place)
      item.numbers[place] = columns_[place][at];
    item.weight = weights_.empty() ? 1 : weights_[at];
    for (size_t place = 0; place < keys_.size(); ++place)
      key[place] = keys_[place].values()[static_cast<size_t>(keys_[place].codes()[at])];
    visit(names_.values()[static_cast<size_t>(ids_[at])], item, key,
          timed_ ? times_[at] : Events::kNoTime, faults_.empty() ? std::nullopt : faults_[at]);
  }
}

Queries ItemBuffer::Gather() const {
  Items items = {.queries = QueryIds(*TextColumn::Dictionary(ids_, names_.values())),
                 .columns = {columns_.begin(), columns_.end()},
                 .times = times_,
                 .faults = faults_};
  if (!weights_.empty()) items.weights = weights_;
  for (const TextDictionary& key : keys_) items.keys.push_back(key.column());
  return Queries::Gather(like_.settings(), items).value();
}

void ItemBuffer::Encode(Encoder& out) const {
  out.Unsigned(size());
  ForEach([&](std::string_view id, const AnyRow& item, std::span<const std::string_view> key,
              int64_t time, std::optional<Rejection> fault) {
    out.Bytes(id);
    for (const double number : item.numbers) out.Double(number);
    out.Double(item.weight);
    for (const std::string_view value : key) out.Bytes(value);
    out.Signed(time);
    out.Unsigned(fault ? static_cast<uint64_t>(*fault) + 1 : 0);
  });
}

void ItemBuffer::Decode(Decoder& in) {
  Clear();
  AnyRow item;
  item.numbers.resize(columns_.size());
  std::vector<std::string_view> key(keys_.size());
  for (size_t left = in.Length(); left > 0 && in.ok(); --left) {
    const std::string_view id = in.Bytes();
    for (double& number : item.numbers) number = in.Double();
    item.weight = in.Double();
    for (std::string_view& value : key) value = in.Bytes();
    Append(id, item, key, in.Signed());
    const uint64_t fault = in.Unsigned();
    if (fault > kRejectionNames.size()) return in.Fail("an item is rejected for an unknown reason");
    if (fault > 0) RejectLast(static_cast<Rejection>(fault - 1));
  }
}

}  // namespace tallymark
