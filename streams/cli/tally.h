#ifndef TALLYMARK_CLI_TALLY_H_
#define TALLYMARK_CLI_TALLY_H_

#include <string>
#include <variant>
#include <vector>

#include "cli/any_state.h"
#include "cli/result.h"
#include "readers/row_decoder.h"
#include "tallymark/windowed.h"

namespace tallymark::cli {

// Any state that the command saves and merges: with time windows or without.
class Tally {
 public:
  explicit Tally(AnyState state) : held_(std::move(state)) {}
  explicit Tally(Windowed<AnyState> windows) : held_(std::move(windows)) {}

  static absl::StatusOr<Tally> Parse(std::string_view bytes);

  // For a row without a fault, and with a truth and a prediction.
  void Add(const readers::Row& row);
  void Reject(const readers::Row& row, Rejection reason);

  absl::Status Merge(const Tally& other);
  absl::StatusOr<Tally> Narrow(const std::vector<std::string>& metrics) const;
  std::string Serialize() const;

  // All rows, and each open window.
  Result Compute() const;

 private:
  std::variant<AnyState, Windowed<AnyState>> held_;
};

// Counts a row in its window and slice, as far as they are known.
void RejectIn(AnyState& state, const readers::Row& row, Rejection reason);
void RejectIn(Windowed<AnyState>& windows, const readers::Row& row, Rejection reason);

Section SectionOf(const Window<AnyState>& window);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_TALLY_H_
