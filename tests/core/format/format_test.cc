#include <boost/crc.hpp>
#include <string>

#include "format/varint.h"
#include "support/matchers.h"
#include "support/random_rows.h"
#include "tallymark/binary.h"
#include "tallymark/comparison.h"
#include "tallymark/curves.h"
#include "tallymark/encoding.h"
#include "tallymark/multiclass.h"
#include "tallymark/regression.h"
#include "tallymark/thresholds.h"

namespace tallymark::test {
namespace {

using absl::StatusCode;

template <class Accumulator>
std::string Sample(const Accumulator& empty) {
  return WithBatch(empty, RandomRows(empty.settings(), Spread::kDirty, 30, 5)).Serialize();
}

std::string Sample(const Multiclass& empty) {
  return WithBatch(empty, RandomClassRows(empty.settings(), Spread::kDirty, 30, 5)).Serialize();
}

std::string WithNewChecksum(std::string bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size() - 4);
  for (size_t i = 0; i < 4; ++i)
    bytes[bytes.size() - 4 + i] = static_cast<char>(crc.checksum() >> 8 * i);
  return bytes;
}

std::string Respelled(std::string bytes, const std::string& from, const std::string& to) {
  return WithNewChecksum(bytes.replace(bytes.find(from), from.size(), to));
}

TEST(Format, RefusesEveryTruncationAndBitFlip) {
  const std::string bytes = Sample(Binary());
  for (size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_TRUE(at == 0 ||
                FailsWith(Binary::Parse(bytes.substr(0, at)), StatusCode::kDataLoss, "truncated"));
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = bytes;
      flipped[at] = static_cast<char>(flipped[at] ^ 1 << bit);
      ASSERT_EQ(Binary::Parse(flipped).status().code(),
                at < 4 ? StatusCode::kInvalidArgument : StatusCode::kDataLoss);
    }
  }
  EXPECT_TRUE(FailsWith(Binary::Parse(bytes + '\n'), StatusCode::kDataLoss, "trailing"));
}

TEST(Format, NamesWhatItCannotRead) {
  const std::string bytes = Sample(Binary());
  EXPECT_TRUE(FailsWith(Binary::Parse(""), StatusCode::kInvalidArgument, "empty"));
  EXPECT_TRUE(FailsWith(Binary::Parse("y,p\n1,2\n"), StatusCode::kInvalidArgument,
                        "not a Tallymark state"));
  EXPECT_TRUE(FailsWith(Regression::Parse(bytes), StatusCode::kFailedPrecondition,
                        "\"binary\", not \"regression\""));
  EXPECT_TRUE(FailsWith(Binary::Parse(Respelled(bytes, "TLY\x01", "TLY\x02")),
                        StatusCode::kUnimplemented, "version 2"));
  for (const std::string name : {"beta", "probability", "kappa", "missing", "confusion"}) {
    const std::string unknown = name.substr(1) + "z";
    EXPECT_TRUE(FailsWith(Binary::Parse(Respelled(bytes, name, unknown)),
                          StatusCode::kUnimplemented, unknown));
  }
}

TEST(Format, RefusesAnotherSpellingOfTheSameState) {
  const std::string bytes = Sample(Regression());
  const std::string mae = "\x03mae";
  EXPECT_TRUE(FailsWith(Regression::Parse(Respelled(bytes, mae + "\x04mape", "\x04mape" + mae)),
                        StatusCode::kDataLoss, "canonical"));
}

// Damage behind a right checksum, as a faulty writer might leave.
template <class Accumulator>
void ExpectAcceptedMutantsToWork(const Accumulator& empty) {
  const std::string bytes = Sample(empty);
  Random random(1);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string mutant = bytes;
    for (int edits = random.Between(1, 3); edits > 0; --edits)
      mutant[random.Below(mutant.size())] = static_cast<char>(random.Below(256));
    absl::StatusOr<Accumulator> state = Accumulator::Parse(WithNewChecksum(mutant));
    if (!state.ok()) continue;
    ++accepted;
    ASSERT_TRUE(Succeeds(state->Merge(*state)));
    ASSERT_EQ(state->Compute().rows, state->rows());
    ASSERT_TRUE(Succeeds(Compare(*state, *state)));
    ASSERT_EQ(AtThreshold(*state, threshold::BestFBeta()).ok(), RocCurve(*state).ok());
    ASSERT_TRUE(Succeeds(Accumulator::Parse(state->Serialize())));
  }
  EXPECT_GT(accepted, 100);
}

TEST(Format, AStateThatParsesCanBeUsed) {
  ExpectAcceptedMutantsToWork(
      *Regression::Create({.metrics = {"all"}, .bins = 4, .intervals = true}));
  ExpectAcceptedMutantsToWork(
      *Binary::Create({.metrics = {"everything"}, .bins = 12, .intervals = true}));
  ExpectAcceptedMutantsToWork(
      *Multiclass::Create({.metrics = {"all"}, .classes = {"0", "1", "2"}, .bins = 4}));
}

TEST(Varint, IsTheSameByWordsAsByBytes) {
  Random random(1);
  for (int bits = 0; bits < 64; ++bits) {
    const uint64_t power = uint64_t{1} << bits;
    for (const uint64_t value : {power - 1, power, power + random.Below(power)}) {
      Encoder out;
      out.Unsigned(value);
      const std::string expected = std::move(out).Finish();
      std::string room(16, '\xff');
      const char* const end = internal::PutVarintAsWord(value, room.data());
      EXPECT_EQ(std::string_view(room.data(), end), expected);
      for (const std::string& bytes : {expected, expected + std::string(8, '\xff')}) {
        const char* at = bytes.data();
        EXPECT_EQ(internal::TakeVarintAsWord(at, at + bytes.size()), value);
        EXPECT_EQ(at, bytes.data() + expected.size());
      }
    }
  }
}

TEST(Decoder, RefusesOverlongIntegersAndLists) {
  for (const std::string& bytes : {std::string("\x80\x00", 2), std::string(9, '\xff') + '\x02',
                                   std::string("\x80"), std::string("\x05")}) {
    Decoder in(bytes);
    EXPECT_EQ(in.Length(), 0);
    EXPECT_EQ(in.Finish().code(), StatusCode::kDataLoss);
  }
}

}  // namespace
}  // namespace tallymark::test
