#ifndef TALLYMARK_INTERNAL_JOINED_H_
#define TALLYMARK_INTERNAL_JOINED_H_

#include <algorithm>
#include <array>
#include <string_view>

namespace tallymark::internal {

template <const std::string_view&... Parts>
inline constexpr auto kJoinedCharacters = [] {
  std::array<char, (Parts.size() + ...)> characters = {};
  auto end = characters.begin();
  ((end = std::copy(Parts.begin(), Parts.end(), end)), ...);
  return characters;
}();

// Constant texts as one, for the ids and names that templates derive.
template <const std::string_view&... Parts>
inline constexpr std::string_view kJoined = {kJoinedCharacters<Parts...>.data(),
                                             kJoinedCharacters<Parts...>.size()};

}  // namespace tallymark::internal

#endif  // TALLYMARK_INTERNAL_JOINED_H_
