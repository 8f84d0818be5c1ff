#ifndef TALLYMARK_TESTS_FROZEN_FROZEN_H_
#define TALLYMARK_TESTS_FROZEN_FROZEN_H_

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <string>

namespace tallymark::test {

// The bytes of a file in tests/frozen. Those files never change; to add one,
// run its test once with TALLYMARK_FREEZE set, which stores `current`.
inline std::string FrozenState(const std::string& name, const std::string& current) {
  const std::filesystem::path path = FROZEN_DIR "/v1/" + name + ".state";
  if (std::getenv("TALLYMARK_FREEZE") != nullptr && !exists(path))
    std::ofstream(path, std::ios::binary) << current;
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return {std::istreambuf_iterator<char>(file), {}};
}

void FlushToZero();

// Calls `check` on each instruction set that the machine has, in each floating-point mode.
// Before and after, the mode is the default one.
void InEveryMode(const std::function<void()>& check);

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_FROZEN_FROZEN_H_
