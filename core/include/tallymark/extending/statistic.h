#ifndef TALLYMARK_EXTENDING_STATISTIC_H_
#define TALLYMARK_EXTENDING_STATISTIC_H_

// What a statistic is, and the parts that most are made of.

#include <concepts>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "tallymark/encoding.h"
#include "tallymark/exact_sum.h"
#include "tallymark/extending/block.h"
#include "tallymark/report.h"

namespace tallymark {

// A statistic is a value that summarizes rows. To keep the promise of equal
// bytes, what Encode writes must depend only on which rows went in, through Add
// or Merge, and not on their order or grouping. kId names it in stored states,
// and is never reused for anything else. It may also have:
//
//   absl::Status Subtract(const S&);   // without it, Subtract is refused
//   bool CouldHold(uint64_t rows) const;  // checked after Decode and Subtract
//   void Export(std::string_view id, Sums&) const;  // appends its totals
//   void Describe(Report&) const;  // adds what is not one number
//   static constexpr ScoreUse kScoreUse;
//   explicit S(const Settings&);
template <class S>
concept Statistic = std::semiregular<S> &&
    requires(S& s, const S& other, const Block& block, Encoder& out, Decoder& in) {
  { S::kId } -> std::convertible_to<std::string_view>;
  s.Add(block);
  s.Merge(other);
  other.Encode(out);
  s.Decode(in);
};

// A statistic of a family of metrics has a member `Cutoff cutoff`, which the engine sets. Its kId
// has the word k, as in "hits_at_k", and a state keeps one for each k that its metrics have.
struct Cutoff {
  uint32_t k = 0;
  std::string_view id = {};  // such as "hits_at_5"
};

// What a statistic needs of a classifier's predictions.
enum class ScoreUse {
  kDecision,  // any kind of score, or a predicted label
  kRank,      // any kind of score
  kProbabilityOrLogit,
  kProbability,
};

namespace internal {

template <class S>
consteval ScoreUse ScoreUseOf() {
  if constexpr (requires { S::kScoreUse; }) {
    return S::kScoreUse;
  } else {
    return ScoreUse::kDecision;
  }
}

}  // namespace internal

namespace statistics {

// A weighted sum of terms that are not negative. With kId and Add, a statistic.
struct MagnitudeSum {
  ExactSum total;

  void Merge(const MagnitudeSum& other);
  absl::Status Subtract(const MagnitudeSum& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
  void Export(std::string_view id, Sums& sums) const;
};

// A weighted sum of terms of either sign, and that of their magnitudes. The two
// give the positive and negative parts, which only ever grow.
struct SignedSum {
  ExactSum total;
  ExactSum magnitude;

  void Merge(const SignedSum& other);
  absl::Status Subtract(const SignedSum& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
  void Export(std::string_view id, Sums& sums) const;
};

// A fixed number of sums.
struct SumList {
  explicit SumList(size_t count = 0) : sums(count) {}

  void Merge(const SumList& other);
  absl::Status Subtract(const SumList& other);
  bool CouldHold(uint64_t rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);

  std::vector<ExactSum> sums;
};

// The rows outside a metric's domain.
struct LeftOut {
  uint64_t rows = 0;
  ExactSum weight;

  void Merge(const LeftOut& other);
  absl::Status Subtract(const LeftOut& other);
  bool CouldHold(uint64_t all_rows) const;
  void Encode(Encoder& out) const;
  void Decode(Decoder& in);
  void Export(std::string_view id, Sums& sums) const;
};

// The sum of the weights.
struct Weight : MagnitudeSum {
  static constexpr std::string_view kId = "weight";
  void Add(const Block& block);
};

}  // namespace statistics
}  // namespace tallymark

#endif  // TALLYMARK_EXTENDING_STATISTIC_H_
