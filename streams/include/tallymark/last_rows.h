#ifndef TALLYMARK_LAST_ROWS_H_
#define TALLYMARK_LAST_ROWS_H_

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "tallymark/internal/parts.h"
#include "tallymark/internal/row_queue.h"
#include "tallymark/internal/running.h"
#include "tallymark/mergeable.h"

namespace tallymark {

// A window of exactly the last N accepted rows.
//
//   auto recent = *LastRows<Regression>::Create(1000);
//   recent.Add(truth, prediction);
//   Report report = recent.Current().Compute();
//
// To slice those rows, name the type of the key too, as in
// LastRows<Sliced<Binary>, SliceKey>.
//
// It keeps the rows, at 24 bytes for a numeric one, and a state for each full pane of about
// 16 sqrt(N) of them, so a read takes O(sqrt(N)) steps at most. For accumulators and slices of
// them, frequent reads take only O(log N) steps for each row added, and a read takes O(N) while
// slices overflow. It depends on the order of rows, so it does not merge; what Current returns
// does. Thread-compatible.
template <Mergeable State, class... Keys>
class LastRows {
 public:
  static constexpr std::string_view kKind = "last_rows";

  // The window gets the options of `like`.
  static absl::StatusOr<LastRows> Create(size_t size, const State& like = State()) {
    if (size == 0) return absl::InvalidArgumentError("a window must hold at least 1 row");
    return LastRows(size, like.Empty());
  }

  // Takes the keys, then the arguments of the accumulator's Add. Returns false for
  // a bad row, which is counted and takes no place. A row that the option `ignore` names takes one.
  template <class... Values>
  bool Add(const Keys&... keys, const Values&... values) {
    Row row = {{keys...}, typename State::Row(values...)};
    if (const auto reason =
            row.values.Apply([&](const auto&... each) { return rejections_.Check(each...); })) {
      Reject(*reason);
      return false;
    }
    rows_.push_back(std::move(row));
    if (rows_.size() > size_) DropOldest();
    if (const size_t covered = head_ + panes_.size() * pane_size_;
        rows_.size() - covered == pane_size_) {
      AddRows(covered, rows_.size(), panes_.emplace_back(rejections_.Empty()));
      panes_.back().Compact();
    }
    return true;
  }

  void Reject(Rejection reason) { rejections_.Reject(reason); }

  // The bytes of a fresh State given the rows in the window.
  State Current() const {
    if constexpr (internal::CanRun<State>) {
      State window = cache_.With([this](auto& queue) { return ReadQueue(queue); });
      if (!internal::Running<State>::DependsOnOrder(window)) return window;
      // Each pane has capped its slices for itself, so only the rows can tell which get in.
      window = rejections_.Empty();
      AddRows(0, rows_.size(), window);
      return window;
    }
    State window = rejections_.Empty();
    AddRows(0, head_, window);
    AddAllButHead(window);
    return window;
  }

  size_t size() const { return size_; }
  // How many it holds, up to size().
  uint64_t rows() const { return rows_.size(); }
  // All since the start.
  Rejections rejected() const { return rejections_.rejected(); }

  std::string Serialize() const {
    internal::EarlierParts none;
    return SerializeAfter(none);
  }
  static absl::StatusOr<LastRows> Parse(std::string_view bytes) {
    internal::EarlierParts none;
    return ParseAfter(none, bytes);
  }

  // These two are for a container that holds this one.
  std::string SerializeAfter(internal::EarlierParts& earlier) const {
    Encoder out;
    out.Unsigned(size_);
    out.Unsigned(sizeof...(Keys));
    out.Bytes(internal::SerializePart(rejections_, earlier));
    out.Unsigned(rows_.size());
    for (const Row& row : rows_) {
      std::apply([&](const Keys&... keys) { (keys.Encode(out), ...); }, row.keys);
      row.values.Encode(out);
    }
    return Seal({kKind, std::move(out).Finish()});
  }

  static absl::StatusOr<LastRows> ParseAfter(internal::EarlierParts& earlier,
                                             std::string_view bytes) {
    TALLYMARK_ASSIGN_OR_RETURN(body, UnsealAs(kKind, bytes));
    Decoder in(body);
    const size_t size = in.Unsigned();
    if (const uint64_t keys = in.Unsigned(); in.ok() && keys != sizeof...(Keys)) {
      return internal::StatesDiffer("the number of keys of a row", keys, uint64_t{sizeof...(Keys)});
    }
    TALLYMARK_ASSIGN_OR_RETURN(rejections, internal::PartReader<State>(in, earlier).Next());
    size_t count = in.Length();
    if (size == 0 || count > size || rejections.rows() > 0) in.Fail("its rows do not fit its size");
    LastRows last(size, std::move(rejections));
    for (; count > 0 && in.ok(); --count) {
      const Row row = {std::tuple<Keys...>{Keys::Decode(in)...}, State::Row::Decode(in)};
      if (!AddRow(row, last)) in.Fail("it holds a bad row");
    }
    TALLYMARK_RETURN_IF_ERROR(in.Finish());
    return last;
  }

 private:
  struct Row {
    [[no_unique_address]] std::tuple<Keys...> keys;
    typename State::Row values;
  };

  LastRows(size_t size, State rejections)
      : size_(size),
        pane_size_(std::max<size_t>(256, static_cast<size_t>(16 * std::sqrt(size)))),
        rejections_(std::move(rejections)) {}

  void DropOldest() {
    if (head_ == 0 && !panes_.empty()) {
      panes_.pop_front();
      head_ = pane_size_;
    }
    if (head_ > 0) --head_;
    rows_.pop_front();
    ++dropped_;
  }

  template <class Target>
  static bool AddRow(const Row& row, Target& target) {
    return row.values.Apply([&](const auto&... values) {
      return std::apply([&](const Keys&... keys) { return target.Add(keys..., values...); },
                        row.keys);
    });
  }

  void AddRows(size_t first, size_t end, State& state) const {
    for (size_t row = first; row < end; ++row) AddRow(rows_[row], state);
  }

  void AddAllButHead(State& state) const {
    for (const State& pane : panes_) internal::MergeChecked(state, pane);
    AddRows(head_ + panes_.size() * pane_size_, rows_.size(), state);
  }

  // The queue numbers the rows from the first there ever was.
  State ReadQueue(std::optional<internal::RowQueue<State>>& queue) const {
    const uint64_t end = dropped_ + rows_.size();
    if (!queue || queue->split() < dropped_ || end - queue->end() > pane_size_) {
      State back = rejections_.Empty();
      if (!panes_.empty()) AddAllButHead(back);
      queue.emplace(panes_.empty() ? end : dropped_ + head_, std::move(back), end);
    }
    return queue->Read(dropped_, end, [this](uint64_t from, uint64_t to, State& state) {
      AddRows(from - dropped_, to - dropped_, state);
    });
  }

  size_t size_;
  size_t pane_size_;
  State rejections_;  // has no rows
  std::deque<Row> rows_;
  size_t head_ = 0;  // how many rows come before the first pane
  std::deque<State> panes_;
  uint64_t dropped_ = 0;  // how many rows have left
  internal::RowQueueCache<State> cache_;
};

}  // namespace tallymark

#endif  // TALLYMARK_LAST_ROWS_H_
