#ifndef TALLYMARK_READERS_DECOMPRESSOR_H_
#define TALLYMARK_READERS_DECOMPRESSOR_H_

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace tallymark::readers {

// Unpacks a stream of gzip members or zstd frames, a bounded piece at a time.
class Decompressor {
 public:
  // Whether these first bytes of a stream are too few to tell if it is compressed.
  static bool NeedsMore(std::string_view start);
  // Null unless the stream is compressed.
  static std::unique_ptr<Decompressor> For(std::string_view start);

  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  virtual ~Decompressor() = default;

  // Whether it has unpacked all that it was fed.
  bool is_hungry() const { return unread_.empty() && !was_full_; }
  void Feed(std::string bytes) { unread_ = fed_ = std::move(bytes); }
  // Appends at most `most` bytes, and perhaps none.
  absl::Status Unpack(size_t most, std::string& bytes);
  // Fails unless the stream may end here.
  absl::Status Finish() const;

 protected:
  struct Step {
    size_t read;
    size_t written;
    bool is_whole;      // a member or frame has ended, and its checksum is right
    const char* error;  // or null
  };

  explicit Decompressor(std::string_view format) : format_(format) {}

 private:
  virtual Step Run(std::string_view in, char* out, size_t room) = 0;

  std::string_view format_;
  std::string fed_;
  std::string_view unread_;
  bool was_full_ = false;
  bool is_whole_ = false;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_DECOMPRESSOR_H_
