#ifndef TALLYMARK_READERS_JSON_READER_H_
#define TALLYMARK_READERS_JSON_READER_H_

#include <memory>
#include <span>
#include <string>

#include "readers/record_reader.h"

namespace tallymark::readers {

// Each line is an object, and its top-level keys are the columns. An absent key
// and a null give an empty cell.
std::unique_ptr<RecordReader> OpenJsonLines(LineReader& lines,
                                            std::span<const std::string> columns);

}  // namespace tallymark::readers

#endif  // TALLYMARK_READERS_JSON_READER_H_
