#include "store/outbox.h"

namespace tallymark::store {

// The bound is for a store that is down, hangs or cannot keep up, and not for one large batch.
bool Outbox::IsBehind() const {
  constexpr std::chrono::seconds kLongestLag(10);
  return !error_.ok() || (!sealed_.empty() && Clock::now() - sealed_.front().since > kLongestLag);
}

void Outbox::SealOpen() {
  open_.number = ++last_number_;
  rejected_ += open_.rows.rejected();
  opened_ = Clock::now();
  sealed_.push_back({std::make_shared<const Delta>(std::exchange(open_, {blank_})), opened_});
}

void Outbox::CountDropped() {
  const std::lock_guard lock(mutex_);
  ++dropped_;
  ++open_.dropped;
}

void Outbox::Seal(std::string bookmark) {
  const std::lock_guard lock(mutex_);
  open_.bookmark = std::move(bookmark);
  if (open_.size > 0 || open_.dropped > 0 || !open_.bookmark.empty()) SealOpen();
}

int64_t Outbox::last_number() const {
  const std::lock_guard lock(mutex_);
  return last_number_;
}

std::chrono::steady_clock::duration Outbox::OpenFor() const {
  const std::lock_guard lock(mutex_);
  return open_.size > 0 ? Clock::now() - opened_ : Clock::duration();
}

std::shared_ptr<const Delta> Outbox::Oldest() const {
  const std::lock_guard lock(mutex_);
  return sealed_.empty() ? nullptr : sealed_.front().delta;
}

void Outbox::MarkSent() {
  const std::lock_guard lock(mutex_);
  held_ -= sealed_.front().delta->size;
  dropped_and_sent_ += sealed_.front().delta->dropped;
  sealed_.pop_front();
}

void Outbox::SetError(const absl::Status& error) {
  const std::lock_guard lock(mutex_);
  error_ = error;
}

StoreStatus Outbox::status() const {
  const std::lock_guard lock(mutex_);
  return {error_, held_, dropped_ - dropped_and_sent_, max_held_};
}

uint64_t Outbox::dropped() const {
  const std::lock_guard lock(mutex_);
  return dropped_;
}

Rejections Outbox::rejected() const {
  const std::lock_guard lock(mutex_);
  return rejected_;
}

}  // namespace tallymark::store
