#ifndef TALLYMARK_ENGINE_CONFIG_H_
#define TALLYMARK_ENGINE_CONFIG_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/settings.h"
#include "tallymark/encoding.h"
#include "tallymark/internal/feature_set.h"
#include "tallymark/options.h"

namespace tallymark::internal {

// A state's options, checked. Copies of a state share one.
struct Config {
  const Catalog* catalog;
  Settings settings;
  std::vector<size_t> metrics;  // rising indexes into the catalog

  static Config Default(const Catalog& catalog);
  static absl::StatusOr<Config> From(const Catalog& catalog,
                                     const absl::StatusOr<Settings>& settings,
                                     const std::vector<std::string>& names);

  absl::StatusOr<Config> Narrow(const std::vector<std::string>& names) const;

  // Says how the two differ, if they do.
  absl::Status Matches(const Config& other) const;

  void Encode(Encoder& out) const;
  static absl::StatusOr<Config> Decode(const Catalog& catalog, Decoder& in);
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_ENGINE_CONFIG_H_
