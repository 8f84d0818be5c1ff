#ifndef TALLYMARK_STORE_OPTIONS_H_
#define TALLYMARK_STORE_OPTIONS_H_

#include <cstdint>
#include <string_view>

#include "tallymark/store.h"

namespace tallymark::store {

// These fail with kInvalidArgument. A name must be one that both databases can keep.
absl::Status CheckOptions(const StoreOptions& options);
absl::Status CheckName(std::string_view option, std::string_view text);

uint64_t MaxHeld(const StoreOptions& options);
absl::Duration DefaultHourlyAfter();

}  // namespace tallymark::store

#endif  // TALLYMARK_STORE_OPTIONS_H_
