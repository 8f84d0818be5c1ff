#ifndef TALLYMARK_EXACT_DEFAULT_FLOAT_MODE_H_
#define TALLYMARK_EXACT_DEFAULT_FLOAT_MODE_H_

#if defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace tallymark::internal {

// While it lives, this thread rounds to nearest, keeps subnormals and does not
// trap, whatever the host program has set. Inference runtimes often turn on
// flush-to-zero. Compilers do not order arithmetic against a change of mode, so
// the guarded work belongs behind a virtual or dispatched call.
class DefaultFloatMode {
 public:
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

#if defined(__x86_64__)
  // <cfenv> would also save the x87 unit, at many times the cost.
  DefaultFloatMode() {
    if (Differs()) _mm_setcsr(kDefault);
  }
  ~DefaultFloatMode() {
    if (Differs()) _mm_setcsr(saved_);
  }

 private:
  static constexpr unsigned kDefault = 0x1f80;
  static constexpr unsigned kExceptionFlags = 0x3f;
  bool Differs() const { return (saved_ & ~kExceptionFlags) != kDefault; }

  const unsigned saved_ = _mm_getcsr();
#else
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace tallymark::internal

#endif  // TALLYMARK_EXACT_DEFAULT_FLOAT_MODE_H_
