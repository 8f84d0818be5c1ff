#ifndef TALLYMARK_TESTS_SUPPORT_MATCHERS_H_
#define TALLYMARK_TESTS_SUPPORT_MATCHERS_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tallymark::test {

inline const absl::Status& StatusOf(const absl::Status& status) { return status; }

template <class T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

template <class Result>
testing::AssertionResult Succeeds(const Result& result) {
  return testing::AssertionResult(StatusOf(result).ok()) << StatusOf(result);
}

template <class Result>
testing::AssertionResult FailsWith(const Result& result, absl::StatusCode code,
                                   const std::string& cause) {
  const absl::Status& status = StatusOf(result);
  return testing::AssertionResult(status.code() == code &&
                                  std::string(status.message()).find(cause) != std::string::npos)
         << status;
}

template <class A, class B>
testing::AssertionResult SameBytes(const A& a, const B& b) {
  return testing::AssertionResult(a.Serialize() == b.Serialize()) << "the serialized states differ";
}

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_MATCHERS_H_
