#ifndef TALLYMARK_RENDER_OUTLINE_H_
#define TALLYMARK_RENDER_OUTLINE_H_

// What people are shown of an Explanation, whether in a table or on a page.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "tallymark/errors.h"
#include "tallymark/explanation.h"

namespace tallymark::render {

// It refers to the explanation.
struct Outline {
  struct Cause {
    std::string name;
    double effect;
    bool is_detail = false;  // it is part of the cause before it
  };
  struct Listing {
    std::string title;
    // Whether it is about the slices' weights, and not their values.
    bool of_mix;
    std::vector<const SliceChange*> slices = {};
    std::string rest = {};  // what is left out

    std::optional<double> EffectOf(const SliceChange& slice) const {
      return of_mix ? slice.mix : slice.within;
    }
  };

  Outline(const Explanation& why, size_t top, const OptionSpelling& spelling);

  std::string verdict;  // such as "got worse", to follow the metric's name
  std::vector<Cause> causes;
  std::vector<Listing> listings;  // one without slices is only its title
};

// A share of the change, such as "93%"; empty if there is none.
std::string ShareText(std::optional<double> share);
// A p-value to two digits.
std::string ChanceText(double p);

}  // namespace tallymark::render

#endif  // TALLYMARK_RENDER_OUTLINE_H_
