#ifndef TALLYMARK_READERS_TRANSCODER_H_
#define TALLYMARK_READERS_TRANSCODER_H_

#include <iconv.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace tallymark::readers {

// Turns a stream of bytes in a named encoding into UTF-8.
class Transcoder {
 public:
  static absl::StatusOr<std::unique_ptr<Transcoder>> From(const std::string& encoding);

  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() { iconv_close(converter_); }

  // Appends the characters that are now whole. No bytes means the end of the stream.
  absl::Status Append(std::string_view bytes, std::string& text);

 private:
  Transcoder(iconv_t converter, std::string encoding)
      : converter_(converter), encoding_(std::move(encoding)) {}

  iconv_t converter_;
  std::string encoding_;
  std::string pending_;
  uint64_t converted_ = 0;
};

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_TRANSCODER_H_
