// The uses of a store that need no Monitor.

#include "tallymark/store.h"

#include "store/ledger.h"
#include "store/options.h"

namespace tallymark {

absl::StatusOr<std::vector<std::string>> MonitorNames(const std::string& url) {
  TALLYMARK_ASSIGN_OR_RETURN(database, store::Database::At(url, store::Access::kRead));
  return store::Names(*database);
}

absl::Status AddToStore(const Tally& rows, const StoreOptions& store,
                        const std::optional<std::string>& source) {
  TALLYMARK_RETURN_IF_ERROR(store::CheckOptions(store));
  if (source) TALLYMARK_RETURN_IF_ERROR(store::CheckName("source", *source));
  TALLYMARK_ASSIGN_OR_RETURN(wanted, store::Definition::Of(rows, std::nullopt));
  if (rows.Paneless().rows() > 0) {
    return absl::InvalidArgumentError(
        "some of the state's windows have closed, so their rows have no time for a `store`");
  }
  TALLYMARK_ASSIGN_OR_RETURN(database, store::Database::At(store.url, store::Access::kWrite));
  TALLYMARK_ASSIGN_OR_RETURN(monitor, store::Register(*database, store, wanted));
  store::Ledger ledger(*database, monitor, absl::ZeroDuration());
  TALLYMARK_RETURN_IF_ERROR(ledger.AddPart(rows, source, absl::Now()));
  // The rows are in, so a failure here must not make the job run again. The next writer goes on.
  while (ledger.Maintain(absl::Now()).value_or(false)) continue;
  return absl::OkStatus();
}

}  // namespace tallymark
