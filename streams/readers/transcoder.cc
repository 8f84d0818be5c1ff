#include "readers/transcoder.h"

#include <cerrno>

#include "tallymark/text.h"

namespace tallymark::readers {

absl::StatusOr<std::unique_ptr<Transcoder>> Transcoder::From(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) != -1)
    return std::unique_ptr<Transcoder>(new Transcoder(converter, encoding));
  return absl::InvalidArgumentError(
      internal::Cat("there is no encoding ", internal::Quoted(encoding),
                    "; iconv -l lists them, such as windows-1252, latin1, UTF-16 and shift_jis"));
}

absl::Status Transcoder::Append(std::string_view bytes, std::string& text) {
  constexpr size_t kMostGrowth = 16;  // a byte may stand for several characters
  pending_ += bytes;
  char* in = pending_.data();
  size_t in_left = pending_.size();
  size_t room = kMostGrowth * (in_left + 1);
  text.resize(text.size() + room);
  char* out = text.data() + text.size() - room;
  // Without input, iconv writes any character that it has held back.
  const size_t result = iconv(converter_, bytes.empty() ? nullptr : &in, &in_left, &out, &room);
  const bool is_invalid = result == SIZE_MAX && errno != EINVAL;
  text.resize(text.size() - room);
  converted_ += pending_.size() - in_left;
  pending_.erase(0, pending_.size() - in_left);
  if (!is_invalid && (!bytes.empty() || pending_.empty())) return absl::OkStatus();
  return absl::InvalidArgumentError(internal::Cat("byte ", converted_ + 1, " is not valid ",
                                                  internal::Printable(encoding_),
                                                  " text; check `encoding`"));
}

}  // namespace tallymark::readers
