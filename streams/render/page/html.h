#ifndef TALLYMARK_RENDER_PAGE_HTML_H_
#define TALLYMARK_RENDER_PAGE_HTML_H_

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace tallymark::render::page {

// A piece of a page. Text becomes one only by being escaped, so nothing that a
// user wrote can become markup.
class Html {
 public:
  using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

  Html() = default;
  template <std::convertible_to<std::string_view> Text>
  Html(const Text& text) : markup_(Escaped(text)) {}

  // For a constant of ours.
  static Html Literal(const char* markup);

  static Html Element(const char* name, Attributes attributes, const Html& content = {});

  // One that has no end tag, such as an input.
  static Html Void(const char* name, Attributes attributes);

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html html, const Html& more) { return std::move(html += more); }

  bool empty() const { return markup_.empty(); }
  const std::string& markup() const { return markup_; }

 private:
  static std::string Escaped(std::string_view text);

  std::string markup_;
};

inline Html Tag(const char* name, const Html& content) { return Html::Element(name, {}, content); }

inline Html Tag(const char* name, const char* css_class, const Html& content) {
  return Html::Element(name, {{"class", css_class}}, content);
}

}  // namespace tallymark::render::page

#endif  // TALLYMARK_RENDER_PAGE_HTML_H_
