#ifndef TALLYMARK_TESTS_SUPPORT_SCRATCH_H_
#define TALLYMARK_TESTS_SUPPORT_SCRATCH_H_

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>

namespace tallymark::test {

// A test with a folder of its own.
class ScratchTest : public testing::Test {
 protected:
  ScratchTest() { create_directory(folder_); }
  ~ScratchTest() override { remove_all(folder_); }

  const std::filesystem::path& folder() const { return folder_; }

  std::string FileWith(const std::string& contents) const {
    std::ofstream(folder_ / "file", std::ios::binary) << contents;
    return folder_ / "file";
  }

 private:
  std::filesystem::path folder_ =
      testing::TempDir() + "tallymark-" + std::to_string(std::random_device()());
};

}  // namespace tallymark::test

#endif  // TALLYMARK_TESTS_SUPPORT_SCRATCH_H_
