#ifndef TALLYMARK_EXTENDING_READING_H_
#define TALLYMARK_EXTENDING_READING_H_

#include <any>
#include <cstddef>
#include <list>
#include <memory>
#include <string_view>
#include <vector>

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

  // A reading of its own for one of several statistics of a type, such as each model's histogram,
  // so that their summaries stay apart. The name must outlive this reading.
  Reading& Of(std::string_view name) {
    for (Reading& part : parts_) {
      if (part.name_ == name) return part;
    }
    parts_.emplace_back(settings_).name_ = name;
    return parts_.back();
  }

  // The same for one of the model's outputs, by its place in Settings::outputs.
  Reading& OfOutput(size_t place) {
    while (outputs_.size() <= place) {
      outputs_.push_back(std::make_unique<Reading>(settings_));
      outputs_.back()->output_ = outputs_.size() - 1;
    }
    return *outputs_[place];
  }
  // The place of the output that this reading is of.
  size_t output() const { return output_; }

 private:
  const Settings& settings_;
  std::list<std::any> summaries_;
  std::string_view name_;
  std::list<Reading> parts_;
  std::vector<std::unique_ptr<Reading>> outputs_;
  size_t output_ = 0;
};

}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_READING_H_
