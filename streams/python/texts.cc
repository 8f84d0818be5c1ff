// Turns a column of texts into codes and distinct values, without a Python object for each row.
// Polars, pandas and pyarrow hand their strings over through the Arrow C data interface.

#include <nanobind/ndarray.h>

#include <cmath>
#include <cstring>
#include <memory>

#include "absl/cleanup/cleanup.h"
#include "python/module.h"

namespace tallymark::python {
namespace {

// The interface fixes the layout of these three, so that they need no library.

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags, n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length, null_count, offset, n_buffers, n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

template <class T>
const T* BufferOf(const ArrowArray& array, int64_t place) {
  return static_cast<const T*>(array.buffers[place]);
}

// Appends code_of(index) for each row, and the code of the empty text for a null.
template <class CodeOf>
void AppendEach(const ArrowArray& array, TextDictionary& texts, std::vector<int32_t>& codes,
                CodeOf code_of) {
  const auto* valid = array.null_count != 0 ? BufferOf<uint8_t>(array, 0) : nullptr;
  codes.resize(codes.size() + static_cast<size_t>(array.length));
  int32_t* code = codes.data() + codes.size() - array.length;
  for (int64_t at = array.offset; at < array.offset + array.length; ++at) {
    const bool is_null = valid != nullptr && (valid[at / 8] >> (at % 8) & 1) == 0;
    *code++ = is_null ? texts.CodeOf("") : code_of(at);
  }
}

template <class Offset>
std::string_view BetweenOffsets(const ArrowArray& array, int64_t at) {
  const Offset* offsets = BufferOf<Offset>(array, 1) + at;
  return {BufferOf<char>(array, 2) + offsets[0], static_cast<size_t>(offsets[1] - offsets[0])};
}

// A view holds a text of up to 12 bytes itself, and says where a longer one is.
std::string_view InView(const ArrowArray& array, int64_t at) {
  struct View {
    int32_t size, start_of_text, buffer, offset;
  };
  const char* bytes = BufferOf<char>(array, 1) + at * static_cast<int64_t>(sizeof(View));
  View view;
  std::memcpy(&view, bytes, sizeof view);
  const char* text = view.size <= 12 ? bytes + sizeof view.size
                                     : BufferOf<char>(array, 2 + view.buffer) + view.offset;
  return {text, static_cast<size_t>(view.size)};
}

// False if the array is neither of strings nor a dictionary of them.
bool AppendArray(const ArrowSchema& schema, const ArrowArray& array, TextDictionary& texts,
                 std::vector<int32_t>& codes) {
  const std::string_view format = schema.format;
  const auto append = [&](auto code_of) {
    AppendEach(array, texts, codes, code_of);
    return true;
  };
  if (format == "u")
    return append([&](int64_t at) { return texts.CodeOf(BetweenOffsets<int32_t>(array, at)); });
  if (format == "U")
    return append([&](int64_t at) { return texts.CodeOf(BetweenOffsets<int64_t>(array, at)); });
  if (format == "vu") return append([&](int64_t at) { return texts.CodeOf(InView(array, at)); });

  std::vector<int32_t> of_values;
  if (schema.dictionary == nullptr ||
      !AppendArray(*schema.dictionary, *array.dictionary, texts, of_values))
    return false;
  const auto by_index = [&]<class Index>(Index /*type*/) {
    return append([&](int64_t at) { return of_values.at(BufferOf<Index>(array, 1)[at]); });
  };
  // An index is never negative, so the signed types are read as unsigned ones.
  if (format == "c" || format == "C") return by_index(uint8_t());
  if (format == "s" || format == "S") return by_index(uint16_t());
  if (format == "i" || format == "I") return by_index(uint32_t());
  return (format == "l" || format == "L") && by_index(uint64_t());
}

bool AppendStream(const nb::object& capsule, TextDictionary& texts, std::vector<int32_t>& codes) {
  auto* stream =
      static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw nb::python_error();
  const auto check = [&](int error) {
    if (error == 0) return;
    const char* cause = stream->get_last_error(stream);
    throw std::invalid_argument(
        text::Cat("cannot read a column: ", cause != nullptr ? cause : "no cause is given"));
  };
  ArrowSchema schema = {};
  check(stream->get_schema(stream, &schema));
  const absl::Cleanup release_schema = [&] { schema.release(&schema); };
  while (true) {
    ArrowArray array = {};
    check(stream->get_next(stream, &array));
    if (array.release == nullptr) return true;
    const absl::Cleanup release_array = [&] { array.release(&array); };
    HandleSignals();
    const WithoutGil unlocked;
    if (!AppendArray(schema, array, texts, codes)) return false;
  }
}

bool IsNull(nb::handle item) {
  return item.is_none() || (PyFloat_Check(item.ptr()) && std::isnan(PyFloat_AS_DOUBLE(item.ptr())));
}

// False unless each item is a text, None or NaN.
bool AppendList(const nb::list& items, TextDictionary& texts, std::vector<int32_t>& codes) {
  for (const nb::handle item : items) {
    std::string_view text;
    if (!nb::try_cast(item, text) && !IsNull(item)) return false;
    codes.push_back(texts.CodeOf(text));
  }
  return true;
}

// Takes a list, or the capsule of an Arrow stream. It gives None if that holds anything but texts.
nb::object EncodeTexts(const nb::object& source) {
  TextDictionary texts;
  auto codes = std::make_unique<std::vector<int32_t>>();
  const bool all_texts = nb::isinstance<nb::list>(source)
                             ? AppendList(nb::borrow<nb::list>(source), texts, *codes)
                             : AppendStream(source, texts, *codes);
  if (!all_texts) return nb::none();
  const std::span<int32_t> values = *codes;
  const nb::capsule owner(codes.release(), [](void* held) noexcept {
    delete static_cast<std::vector<int32_t>*>(held);
  });
  return nb::make_tuple(
      nb::ndarray<nb::numpy, int32_t, nb::ndim<1>>(values.data(), {values.size()}, owner),
      EachText(texts.values()));
}

}  // namespace

void DefineTexts(nb::module_& module) { module.def("encode_texts", EncodeTexts); }

}  // namespace tallymark::python
