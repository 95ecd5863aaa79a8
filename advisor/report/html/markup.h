// Pages of HTML that stand alone. Text becomes Html only by being escaped.
#pragma once

#include <string>

namespace sadvise::report {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

Html Text(std::string_view text);

// `opening` is a tag's name, and any attributes of our own making.
Html Tag(std::string_view opening, const Html& content);
inline Html Tag(std::string_view opening, std::string_view text) {
  return Tag(opening, Text(text));
}

// With its style, light and dark. It loads nothing and runs nothing.
std::string Page(std::string_view title, const Html& body);

}  // namespace sadvise::report
