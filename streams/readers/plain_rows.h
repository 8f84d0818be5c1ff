#ifndef TALLYMARK_READERS_PLAIN_ROWS_H_
#define TALLYMARK_READERS_PLAIN_ROWS_H_

#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"
#include "readers/batcher.h"
#include "readers/line_reader.h"
#include "readers/plain_scanner.h"

namespace tallymark::readers {

// Reads the rest of a file. The lines that the scanner takes go straight to the batcher. Each of
// the others is left to step(), in the file's order and on this thread. That reads one record the
// general way, and is false at the end or to stop.
//
// With several threads, each opens `path` for itself, so it must be a regular file. The order of
// the rows must then not matter to the tally, except at the cap on slices.
void ReadPlainRows(const PlainScanner& scanner, const std::string& path, LineReader& lines,
                   size_t threads, Batcher& batcher, absl::FunctionRef<bool()> step);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_PLAIN_ROWS_H_
