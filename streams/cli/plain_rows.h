#ifndef TALLYMARK_CLI_PLAIN_ROWS_H_
#define TALLYMARK_CLI_PLAIN_ROWS_H_

#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"
#include "dynamic/any_accumulator.h"
#include "readers/line_reader.h"
#include "readers/plain_scanner.h"

namespace tallymark::cli {

// Where rows that need no more than a PlainScanner go.
struct PlainRows {
  AnyAccumulator* accumulator;  // a Regression or a Binary
  size_t threads;
};

// Reads the rest of a file. The lines that the scanner takes, and the accumulator
// accepts, go straight to it. Each of the others is left to step(), in the file's
// order and on this thread. That reads one record the usual way, and is false at
// the end or to stop. Only a regular file is shared among threads, which open
// `path` for themselves.
void ReadPlainRows(const PlainRows& target, const readers::PlainScanner& scanner,
                   const std::string& path, readers::LineReader& lines,
                   absl::FunctionRef<bool()> step);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_PLAIN_ROWS_H_
