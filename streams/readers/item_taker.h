#ifndef TALLYMARK_READERS_ITEM_TAKER_H_
#define TALLYMARK_READERS_ITEM_TAKER_H_

#include <optional>
#include <string>
#include <string_view>

#include "readers/row_decoder.h"
#include "tallymark/gathering.h"

namespace tallymark::readers {

// Takes the rows of a file that has a row for each item of a query.
//
// A bad row has its whole query rejected. A line that cannot be cut into cells may not show which
// query that is. Unless it seems to name the query before it or the one after it, both are
// rejected.
class ItemTaker {
 public:
  ItemTaker() = default;
  ItemTaker(const ItemTaker&) = delete;
  ItemTaker& operator=(const ItemTaker&) = delete;
  virtual ~ItemTaker() = default;

  void Take(const Row& row, std::optional<Rejection> fault = std::nullopt);

 protected:
  // For the end of the input. False if an unreadable line has no query to be counted with.
  bool SettleLastLine();

  // The id that an unreadable line seems to have, which may be empty, until the next row comes.
  std::optional<std::string> unread_;
  // Whether queries have been rejected only for being next to such a line.
  bool has_guessed_ = false;

 private:
  virtual const ItemBuffer& held() const = 0;
  virtual void Append(const Row& row) = 0;
  virtual void RejectLast(Rejection reason) = 0;
};

// Gathers the rows of whole files for a tally, which must outlive it, as must the input.
struct Input;
class FileQueries final : public ItemTaker {
 public:
  FileQueries(Tally& tally, const Input& input);

  // A buffer for rows that another thread reads, and the way to take them.
  ItemBuffer NewBuffer() const;
  void TakeAll(const ItemBuffer& items);

  const absl::Status& status() const { return gatherer_.status(); }
  absl::Status Finish();

 private:
  const ItemBuffer& held() const override { return gatherer_.held(); }
  void Append(const Row& row) override { gatherer_.Add(row.query, row.values, row.key, row.time); }
  void RejectLast(Rejection reason) override { gatherer_.RejectLast(reason); }

  Tally& tally_;
  const Input& input_;
  Gatherer gatherer_;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_ITEM_TAKER_H_
