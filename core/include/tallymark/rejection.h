#ifndef TALLYMARK_REJECTION_H_
#define TALLYMARK_REJECTION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>

namespace tallymark {

inline constexpr double kMaxWeight = 1e15;

// The most rows, accepted or rejected, that a merge may give. It is far enough
// below 2^64 that adding rows one by one cannot overflow a count.
inline constexpr uint64_t kMaxRows = 1'000'000'000'000'000'000;

// Why a row was left out. Where several apply, the first one counts.
enum class Rejection {
  kMissing,             // a value is absent or NaN
  kInfinite,            // an infinite truth, or regression prediction
  kInvalidWeight,       // a weight outside [0, kMaxWeight]
  kInvalidProbability,  // a probability outside [0, 1]
  kUnknownLabel,        // a label that is neither positive nor negative
  kMalformed,           // a reader could not make the row out
  kUnequalLengths,      // its batch's columns differ in length, or it has too few or many scores
  kInvalidTime,         // its time is unreadable, or outside the years 1 to 9999
  kLate,                // all its windows had closed
  kFuture,              // its time is too far ahead
};

// The names in reports and states, in the order of Rejection.
inline constexpr auto kRejectionNames = std::to_array<std::string_view>(
    {"missing", "infinite", "invalid_weight", "invalid_probability", "unknown_label", "malformed",
     "unequal_lengths", "invalid_time", "late", "future"});

constexpr std::string_view Name(Rejection reason) {
  return kRejectionNames[static_cast<size_t>(reason)];
}

// Counts of rejected rows, in the order of Rejection.
struct Rejections {
  std::array<uint64_t, kRejectionNames.size()> counts = {};
  // The rows whose truth is the option `ignore`. They are left out too, but they are no faults, so
  // neither total() nor Nonzero() has them.
  uint64_t ignored = 0;
  // Where estimates stand beside realized figures, the rows of the estimates. They too are counted
  // apart from the accepted rows, since their labels may be yet to come.
  uint64_t estimated = 0;

  uint64_t& operator[](Rejection reason) { return counts[static_cast<size_t>(reason)]; }
  uint64_t operator[](Rejection reason) const { return counts[static_cast<size_t>(reason)]; }

  Rejections& operator+=(const Rejections& other) {
    for (size_t reason = 0; reason < counts.size(); ++reason)
      counts[reason] += other.counts[reason];
    ignored += other.ignored;
    estimated += other.estimated;
    return *this;
  }
  Rejections& operator-=(const Rejections& other) {
    for (size_t reason = 0; reason < counts.size(); ++reason)
      counts[reason] -= other.counts[reason];
    ignored -= other.ignored;
    estimated -= other.estimated;
    return *this;
  }

  // The reasons that have come up, by name.
  std::map<std::string_view, uint64_t> Nonzero() const {
    std::map<std::string_view, uint64_t> named;
    for (size_t reason = 0; reason < counts.size(); ++reason) {
      if (counts[reason] > 0) named[kRejectionNames[reason]] = counts[reason];
    }
    return named;
  }

  uint64_t total() const {
    uint64_t sum = 0;
    for (const uint64_t count : counts) sum += count;
    return sum;
  }

  friend bool operator==(const Rejections&, const Rejections&) = default;
};

}  // namespace tallymark

#endif  // TALLYMARK_REJECTION_H_
