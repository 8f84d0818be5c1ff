#ifndef TALLYMARK_TESTS_SUPPORT_LAWS_H_
#define TALLYMARK_TESTS_SUPPORT_LAWS_H_

// The laws of every mergeable type, compared by bytes. A subject has:
//
//   static State Make();        // without rows
//   static State Mismatched();  // with other options
//   static std::vector<R> Rows(Spread, size_t count, uint64_t seed);
//   static void Add(State&, const R&);
//   static void AddBatch(State&, std::span<const R>);
//   static constexpr bool kCoarsens;  // whether many rows outgrow a histogram

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "support/matchers.h"
#include "support/random_rows.h"

namespace tallymark::test {

template <class Subject>
class Laws : public testing::Test {
 protected:
  using State = decltype(Subject::Make());
  using Rows = decltype(Subject::Rows({}, 0, 0));
  using Span = std::span<const typename Rows::value_type>;

  static State Of(Span rows) {
    State state = Subject::Make();
    Subject::AddBatch(state, rows);
    return state;
  }

  static State Merged(State a, const State& b) {
    EXPECT_TRUE(Succeeds(a.Merge(b)));
    return a;
  }

  // Calls law(rows, random) on data of every spread.
  template <class Law>
  static void ForAllData(Law law) {
    uint64_t seed = 0;
    for (const Spread spread : kSpreads) {
      for (const size_t count : {9, 1500}) {
        SCOPED_TRACE("seed " + std::to_string(++seed));
        Random random(seed + 1000);
        law(Subject::Rows(spread, count, seed), random);
      }
    }
  }

  // Shuffles the rows and cuts them anywhere, so some parts may be empty.
  static std::vector<State> Parts(Rows rows, size_t count, Random& random) {
    random.Shuffle(rows);
    std::vector<size_t> cuts = {0, rows.size()};
    while (cuts.size() <= count) cuts.push_back(random.Below(rows.size() + 1));
    std::sort(cuts.begin(), cuts.end());
    std::vector<State> parts;
    for (size_t i = 0; i < count; ++i)
      parts.push_back(Of(Span(rows).subspan(cuts[i], cuts[i + 1] - cuts[i])));
    return parts;
  }

  // With rows that may still be in a buffer.
  static State RowByRow(Span rows) {
    State state = Subject::Make();
    for (const auto& row : rows) Subject::Add(state, row);
    return state;
  }
};

TYPED_TEST_SUITE_P(Laws);

TYPED_TEST_P(Laws, Identity) {
  this->ForAllData([this](const auto& rows, Random&) {
    const auto state = this->Of(rows);
    EXPECT_FALSE(SameBytes(state, TypeParam::Make()));
    EXPECT_TRUE(SameBytes(this->Merged(state, TypeParam::Make()), state));
    EXPECT_TRUE(SameBytes(this->Merged(TypeParam::Make(), state), state));
  });
}

TYPED_TEST_P(Laws, Commutativity) {
  this->ForAllData([this](const auto& rows, Random& random) {
    const auto parts = this->Parts(rows, 2, random);
    EXPECT_TRUE(SameBytes(this->Merged(parts[0], parts[1]), this->Merged(parts[1], parts[0])));
  });
}

TYPED_TEST_P(Laws, Associativity) {
  this->ForAllData([this](const auto& rows, Random& random) {
    const auto parts = this->Parts(rows, 3, random);
    EXPECT_TRUE(SameBytes(this->Merged(this->Merged(parts[0], parts[1]), parts[2]),
                          this->Merged(parts[0], this->Merged(parts[1], parts[2]))));
  });
}

TYPED_TEST_P(Laws, AnyPartitionAndMergeTreeEqualOnePass) {
  this->ForAllData([this](const auto& rows, Random& random) {
    for (const size_t count : {1, 7, 64}) {
      auto parts = this->Parts(rows, count, random);
      while (parts.size() > 1) {
        std::swap(parts[random.Below(parts.size())], parts.back());
        EXPECT_TRUE(Succeeds(parts[random.Below(parts.size() - 1)].Merge(parts.back())));
        parts.pop_back();
      }
      EXPECT_TRUE(SameBytes(parts[0], this->Of(rows))) << count << " parts";
    }
  });
}

TYPED_TEST_P(Laws, AnyBatchSize) {
  this->ForAllData([this](const auto& rows, Random&) {
    for (const size_t size : {1, 3, 8, 31, 511, 513}) {
      auto state = TypeParam::Make();
      for (size_t first = 0; first < rows.size(); first += size) {
        TypeParam::AddBatch(state,
                            std::span(rows).subspan(first, std::min(size, rows.size() - first)));
      }
      EXPECT_TRUE(SameBytes(state, this->Of(rows))) << "batches of " << size;
    }
  });
}

TYPED_TEST_P(Laws, RowsEqualBatches) {
  this->ForAllData([this](const auto& rows, Random&) {
    const auto batch = this->Of(rows);
    auto single = this->RowByRow(rows);
    EXPECT_TRUE(SameBytes(single, batch));
    EXPECT_TRUE(SameBytes(this->Merged(TypeParam::Make(), single), batch));
    EXPECT_TRUE(Succeeds(single.Merge(single)));
    EXPECT_TRUE(SameBytes(single, this->Merged(batch, batch)));
  });
}

TYPED_TEST_P(Laws, RoundTrip) {
  this->ForAllData([this](const auto& rows, Random& random) {
    const auto parts = this->Parts(rows, 2, random);
    const auto parsed = TestFixture::State::Parse(parts[0].Serialize());
    ASSERT_TRUE(Succeeds(parsed));
    EXPECT_TRUE(SameBytes(*parsed, parts[0]));
    EXPECT_TRUE(SameBytes(this->Merged(*parsed, parts[1]), this->Of(rows)));
  });
}

TYPED_TEST_P(Laws, AFailedMergeChangesNothing) {
  this->ForAllData([this](const auto& rows, Random&) {
    auto state = this->RowByRow(rows);
    EXPECT_TRUE(FailsWith(state.Merge(TypeParam::Mismatched()),
                          absl::StatusCode::kFailedPrecondition, "differ"));
    EXPECT_TRUE(SameBytes(state, this->Of(rows)));
  });
}

REGISTER_TYPED_TEST_SUITE_P(Laws, Identity, Commutativity, Associativity,
                            AnyPartitionAndMergeTreeEqualOnePass, AnyBatchSize, RowsEqualBatches,
                            RoundTrip, AFailedMergeChangesNothing);

// For the types that can subtract.
template <class Subject>
class SubtractionLaws : public Laws<Subject> {};

TYPED_TEST_SUITE_P(SubtractionLaws);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(SubtractionLaws);

TYPED_TEST_P(SubtractionLaws, SubtractUndoesMerge) {
  this->ForAllData([this](const auto& rows, Random& random) {
    const size_t cut = random.Below(rows.size());
    auto whole = this->RowByRow(rows);
    const absl::Status status = whole.Subtract(this->RowByRow(std::span(rows).subspan(cut)));
    if (TypeParam::kCoarsens && rows.size() > 1000) {
      EXPECT_TRUE(FailsWith(status, absl::StatusCode::kFailedPrecondition, "coarsened"));
      EXPECT_TRUE(SameBytes(whole, this->Of(rows)));
      return;
    }
    EXPECT_TRUE(Succeeds(status));
    EXPECT_TRUE(SameBytes(whole, this->Of(std::span(rows).first(cut))));
    EXPECT_TRUE(Succeeds(whole.Subtract(whole)));
    EXPECT_TRUE(SameBytes(whole, TypeParam::Make()));
  });
}

TYPED_TEST_P(SubtractionLaws, AFailedSubtractChangesNothing) {
  this->ForAllData([this](const auto& rows, Random&) {
    auto state = this->RowByRow(rows);
    EXPECT_TRUE(FailsWith(state.Subtract(TypeParam::Mismatched()),
                          absl::StatusCode::kFailedPrecondition, "differ"));
    EXPECT_TRUE(FailsWith(state.Subtract(this->Merged(state, state)),
                          absl::StatusCode::kFailedPrecondition, "lacks"));
    EXPECT_TRUE(SameBytes(state, this->Of(rows)));
  });
}

REGISTER_TYPED_TEST_SUITE_P(SubtractionLaws, SubtractUndoesMerge, AFailedSubtractChangesNothing);

// The part of a subject that all numeric accumulators share.
template <class Derived>
struct AccumulatorSubject {
  static constexpr bool kCoarsens = false;

  static std::vector<Row> Rows(Spread spread, size_t count, uint64_t seed) {
    return RandomRows(Derived::Make().settings(), spread, count, seed);
  }
  static void Add(auto& state, const Row& row) { state.Add(row.truth, row.prediction, row.weight); }
  static void AddBatch(auto& state, std::span<const Row> rows) {
    state = WithBatch(std::move(state), rows);
  }
};

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_LAWS_H_
