#ifndef TALLYMARK_STATISTICS_SCRATCH_ARRAY_H_
#define TALLYMARK_STATISTICS_SCRATCH_ARRAY_H_

#include <cstddef>
#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace tallymark::internal {

// An array that is not cleared. Touching fresh pages is a fifth of the cost of sorting many scores,
// so a large one asks for huge pages, as NumPy's arrays do. That is only a hint, and may fail.
template <class T>
std::unique_ptr<T[]> ScratchArray(size_t size) {
  std::unique_ptr<T[]> array(new T[size]);
#if defined(MADV_HUGEPAGE)
  constexpr size_t kHugePage = size_t{2} << 20;
  void* start = array.get();
  size_t bytes = size * sizeof(T);
  if (bytes >= 2 * kHugePage && std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
  return array;
}

}  // namespace tallymark::internal

#endif  // TALLYMARK_STATISTICS_SCRATCH_ARRAY_H_
