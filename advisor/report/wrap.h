// Prose in lines that fit a terminal.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "profiler/format/text.h"

namespace sadvise {

inline constexpr std::size_t kColumns = 80;

// Lines after the first are indented as far as `lead` is long.
inline void Wrap(std::vector<std::string>& lines, const std::string& lead, std::string_view text) {
  std::string line = lead;
  for (const std::string_view word : Split(text, " ")) {
    if (line.size() > lead.size() && line.size() + 1 + word.size() > kColumns) {
      lines.push_back(std::exchange(line, std::string(lead.size(), ' ')));
    }
    line.append(line.size() > lead.size() ? " " : "").append(word);
  }
  if (line.size() > lead.size()) lines.push_back(line);
}

}  // namespace sadvise
