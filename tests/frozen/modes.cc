#include <bit>
#include <cfenv>
#include <cstdint>
#include <vector>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "frozen/frozen.h"
#include "hwy/targets.h"

namespace tallymark::test {
namespace {

bool FlushesToZero() {
  volatile double tiny = 0x1p-1060;
  volatile double half = tiny / 2;
  return std::bit_cast<uint64_t>(double{half}) == 0;
}

// A program linked with -ffast-math starts with flush-to-zero, which would change the test rows.
class DefaultMode : public testing::Environment {
  void SetUp() override { std::fesetenv(FE_DFL_ENV); }
};

[[maybe_unused]] const auto* const kDefaultMode =
    testing::AddGlobalTestEnvironment(new DefaultMode);

}  // namespace

void FlushToZero() {
#if defined(__x86_64__)
  _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
  uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  asm volatile("msr fpcr, %0" : : "r"(control | 1 << 24));
#endif
}

void InEveryMode(const std::function<void()>& check) {
  const std::vector<void (*)()> modes = {[] {}, FlushToZero, [] { std::fesetround(FE_UPWARD); }};
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    for (size_t mode = 0; mode < modes.size(); ++mode) {
      SCOPED_TRACE(std::string(hwy::TargetName(target)) + ", mode " + std::to_string(mode));
      hwy::SetSupportedTargetsForTest(target);
      modes[mode]();
      check();
      EXPECT_EQ(FlushesToZero(), modes[mode] == FlushToZero)
          << "the caller's mode must be restored";
      hwy::SetSupportedTargetsForTest(0);
      std::fesetenv(FE_DFL_ENV);
    }
  }
}

}  // namespace tallymark::test
