#ifndef TALLYMARK_EXTENDING_READING_H_
#define TALLYMARK_EXTENDING_READING_H_

#include <any>
#include <list>

#include "tallymark/options.h"

namespace tallymark {

// What the formulas of one report share.
class Reading {
 public:
  explicit Reading(const Settings& settings) : settings_(settings) {}

  const Settings& settings() const { return settings_; }

  // The report's one Summary, made from `sources` when first asked for.
  template <class Summary, class... Sources>
  const Summary& Shared(const Sources&... sources) {
    for (const std::any& summary : summaries_) {
      if (const auto* found = std::any_cast<Summary>(&summary)) return *found;
    }
    return summaries_.emplace_back().emplace<Summary>(sources...);
  }

 private:
  const Settings& settings_;
  std::list<std::any> summaries_;
};

}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_READING_H_
