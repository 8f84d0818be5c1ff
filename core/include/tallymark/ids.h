#ifndef TALLYMARK_IDS_H_
#define TALLYMARK_IDS_H_

#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tallymark {

// The text by which an id is compared. A whole number that was saved as a real one is that whole
// number: pandas writes 101.0 in a column with a gap, and R writes 1e+05. Any other id stays as it
// is, such as 007, 1.10, or a real number so large that it may have been rounded.
std::string CanonicalId(std::string_view id);

// The cluster of a row, such as its user, for a state with the option `cluster`. It comes after the
// predictions, as in Add(truth, prediction, Cluster("ann")) or AnyRow({truth, prediction,
// cluster}).
//
// Ids are compared as CanonicalId has them, so 101 and "101.0" are one cluster. The empty id is a
// missing value.
class Cluster {
 public:
  explicit Cluster(std::string_view id);
  template <std::integral Integer>
  explicit Cluster(Integer id) : number_(static_cast<double>(id)) {
    if (number_ <= -0x1p53 || number_ >= 0x1p53) *this = Cluster(std::to_string(id));
  }

  // What stands for it in a row. A whole number below 2^53 stands for itself, and any other id gets
  // a hash from 0.5 up to 1, which is the same in every run. The empty id gives NaN.
  operator double() const { return number_; }

 private:
  double number_;
};

// The clusters of a batch, from a container of texts or integers. It converts to a Column.
class Clusters {
 public:
  template <class Ids>
  requires(!std::is_same_v<Ids, Clusters>) explicit Clusters(const Ids& ids) {
    numbers_.reserve(std::size(ids));
    for (size_t row = 0; row < std::size(ids); ++row) numbers_.push_back(Cluster(ids[row]));
  }

  const double* data() const { return numbers_.data(); }
  size_t size() const { return numbers_.size(); }

 private:
  std::vector<double> numbers_;
};

}  // namespace tallymark

#endif  // TALLYMARK_IDS_H_
