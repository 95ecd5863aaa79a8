#pragma once

#include <string>

namespace sadvise {

// The headings of a page and then the labels of its charts, one on each line.
inline std::string OutlineOf(const std::string& html) {
  std::string outline;
  for (const auto& [opening, closing] :
       {std::pair<std::string, char>{"<h2>", '<'}, {"aria-label=\"", '"'}}) {
    for (std::size_t at = html.find(opening); at != std::string::npos;
         at = html.find(opening, at)) {
      at += opening.size();
      outline += html.substr(at, html.find(closing, at) - at) + "\n";
    }
  }
  return outline;
}

}  // namespace sadvise
