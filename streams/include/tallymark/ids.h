#ifndef TALLYMARK_IDS_H_
#define TALLYMARK_IDS_H_

#include <string>
#include <string_view>

namespace tallymark {

// The text by which an id is compared. A whole number that was saved as a real one is that whole
// number: pandas writes 101.0 in a column with a gap, and R writes 1e+05. Any other id stays as it
// is, such as 007, 1.10, or a real number so large that it may have been rounded.
std::string CanonicalId(std::string_view id);

}  // namespace tallymark

#endif  // TALLYMARK_IDS_H_
