#ifndef TALLYMARK_CLI_WARNINGS_H_
#define TALLYMARK_CLI_WARNINGS_H_

#include "dynamic/result.h"

namespace tallymark::cli {

// Warns of what, in the result of some files, suggests that they were not read as meant.
void WarnOfOddities(const Result& result);

}  // namespace tallymark::cli

#endif  // TALLYMARK_CLI_WARNINGS_H_
