#include "cli/page/html.h"

#include "absl/strings/str_replace.h"
#include "tallymark/internal/text.h"

namespace tallymark::cli::page {

std::string Html::Escaped(std::string_view text) {
  return absl::StrReplaceAll(internal::Printable(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

Html Html::Literal(const char* markup) {
  Html html;
  html.markup_ = markup;
  return html;
}

Html Html::Element(const char* name, Attributes attributes, const Html& content) {
  using internal::Cat;
  Html html;
  html.markup_ = Cat("<", name);
  for (const auto& [key, value] : attributes)
    html.markup_ += Cat(" ", key, "=\"", Escaped(value), "\"");
  html.markup_ += Cat(">", content.markup_, "</", name, ">");
  return html;
}

}  // namespace tallymark::cli::page
