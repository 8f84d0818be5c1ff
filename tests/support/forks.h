#ifndef TALLYMARK_TESTS_SUPPORT_FORKS_H_
#define TALLYMARK_TESTS_SUPPORT_FORKS_H_

namespace tallymark::test {

// AddressSanitizer's own malloc can hang in a child that was forked while another thread was in it.
#ifdef __has_feature
inline constexpr bool kMallocSurvivesFork = !__has_feature(address_sanitizer);
#else
inline constexpr bool kMallocSurvivesFork = true;
#endif

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_FORKS_H_
