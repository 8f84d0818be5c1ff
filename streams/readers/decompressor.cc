#include "readers/decompressor.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>

#include "tallymark/text.h"

namespace tallymark::readers {
namespace {

// Those of gzip, of zstd, and of the skippable frame that pzstd starts with.
constexpr auto kMagicNumbers =
    std::to_array<std::string_view>({"\x1f\x8b", "\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"});

class Gzip final : public Decompressor {
 public:
  Gzip() : Decompressor("gzip") { inflateInit2(&stream_, 16 + MAX_WBITS); }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  Step Run(std::string_view in, char* out, size_t room) override {
    stream_.next_in = reinterpret_cast<const Bytef*>(in.data());
    stream_.avail_in = static_cast<uInt>(in.size());
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = static_cast<uInt>(room);
    const int result = inflate(&stream_, Z_NO_FLUSH);
    Step step = {in.size() - stream_.avail_in, room - stream_.avail_out, result == Z_STREAM_END,
                 nullptr};
    if (step.is_whole) {
      inflateReset(&stream_);
    } else if (result != Z_OK && result != Z_BUF_ERROR) {
      step.error = stream_.msg != nullptr ? stream_.msg : zError(result);
    }
    return step;
  }

  z_stream stream_ = {};
};

class Zstd final : public Decompressor {
 public:
  Zstd() : Decompressor("zstd") {}
  ~Zstd() override { ZSTD_freeDStream(stream_); }

 private:
  Step Run(std::string_view in, char* out, size_t room) override {
    if (stream_ == nullptr) return {0, 0, false, "out of memory"};
    ZSTD_inBuffer from = {in.data(), in.size(), 0};
    ZSTD_outBuffer to = {out, room, 0};
    const size_t result = ZSTD_decompressStream(stream_, &to, &from);
    return {from.pos, to.pos, result == 0,
            ZSTD_isError(result) != 0 ? ZSTD_getErrorName(result) : nullptr};
  }

  ZSTD_DStream* stream_ = ZSTD_createDStream();
};

}  // namespace

bool Decompressor::NeedsMore(std::string_view start) {
  return std::ranges::any_of(kMagicNumbers, [&](std::string_view magic) {
    return start.size() < magic.size() && magic.starts_with(start);
  });
}

std::unique_ptr<Decompressor> Decompressor::For(std::string_view start) {
  if (start.starts_with(kMagicNumbers[0])) return std::make_unique<Gzip>();
  if (start.starts_with(kMagicNumbers[1]) || start.starts_with(kMagicNumbers[2]))
    return std::make_unique<Zstd>();
  return nullptr;
}

absl::Status Decompressor::Unpack(size_t most, std::string& bytes) {
  const size_t kept = bytes.size();
  bytes.resize(kept + most);
  const Step step = Run(unread_, &bytes[kept], most);
  bytes.resize(kept + step.written);
  unread_.remove_prefix(step.read);
  is_whole_ = step.is_whole;
  was_full_ = step.written == most && !is_whole_;
  if (step.error == nullptr) return absl::OkStatus();
  return absl::DataLossError(text::Cat("the ", format_, " data cannot be unpacked: ", step.error));
}

absl::Status Decompressor::Finish() const {
  if (is_whole_) return absl::OkStatus();
  return absl::DataLossError(text::Cat("the ", format_, " data is cut short"));
}

}  // namespace tallymark::readers
