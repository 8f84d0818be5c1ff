#include "statistics/workspace.h"

#include <algorithm>

#include "tallymark/extending/block.h"

namespace tallymark::internal {

void Workspace::FetchNextRows() {
  constexpr size_t kRowsInLine = 8;
  const size_t end = std::min(upcoming_rows_, fetched_rows_ + rows_at_once_);
  for (; fetched_rows_ < end; fetched_rows_ += kRowsInLine) {
    for (const double* column : upcoming_) {
      if (column != nullptr) __builtin_prefetch(column + fetched_rows_, 0, 2);
    }
  }
}

size_t Workspace::AddWeightWhere(Condition condition, ExactSum& sum, Form form) {
  const Selection selection = {condition, rows_.truths, rows_.predictions, rows_.size,
                               settings_.threshold};
  FetchSome();
  const size_t count = CountSelected(selection);
  if (count == 0) return 0;
  if (rows_.weights == nullptr) {
    sum.AddScaled(count, 0);
  } else {
    WeighSelected(selection, rows_.weights, scratch());
    AddUp({form, {scratch(), weight()->range}}, nullptr, rows_.size, sum);
  }
  return count;
}

}  // namespace tallymark::internal

namespace tallymark {

size_t Block::size() const { return workspace_->rows().size; }

std::span<const double> Block::truths() const { return {workspace_->rows().truths, size()}; }

std::span<const double> Block::predictions() const {
  return {workspace_->rows().predictions, size()};
}

std::span<const double> Block::column(size_t place) const {
  return {workspace_->rows().column(place), size()};
}

size_t Block::parts(size_t place) const {
  const internal::BlockValues* wide = workspace_->rows().wide;
  return wide != nullptr ? wide[place].part_count : 1;
}

std::span<const double> Block::part(size_t place, size_t index) const {
  const internal::BlockValues* wide = workspace_->rows().wide;
  if (wide == nullptr) return column(place);
  return {wide[place].parts + index * internal::Padded(size()), size()};
}

std::span<const double> Block::row(size_t place, size_t index) const {
  const internal::BlockValues* wide = workspace_->rows().wide;
  return wide != nullptr ? wide[place].rows[index] : column(place).subspan(index, 1);
}

void Block::ForEachPart(absl::FunctionRef<void(size_t, const Block&)> add) const {
  internal::Workspace work(settings());
  for (size_t index = 0; index < std::max(parts(0), parts(1)); ++index) {
    const auto of = [&](size_t place) { return part(place, parts(place) > 1 ? index : 0).data(); };
    work.Reset({of(0), of(1), workspace_->rows().weights, size()});
    add(index, Block(work));
  }
}

std::span<const double> Block::weights() const {
  const double* weights = workspace_->rows().weights;
  return {weights, weights != nullptr ? size() : 0};
}

std::span<const ClassOutcome> Block::outcomes() const { return workspace_->rows().outcomes; }

const Settings& Block::settings() const { return workspace_->settings(); }

void Block::AddWeighted(std::span<const double> terms, ExactSum& sum) const {
  double* padded = workspace_->scratch();
  std::fill(std::copy_n(terms.begin(), std::min(terms.size(), size()), padded),
            padded + internal::Padded(size()), 0);
  workspace_->AddWeighted({internal::Form::kValue, internal::Measure(padded, size())}, sum);
}

}  // namespace tallymark
