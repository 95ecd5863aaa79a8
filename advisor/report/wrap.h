// Prose in lines that fit a terminal.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/base/text.h"

namespace sadvise::report {

inline constexpr std::size_t kColumns = 80;

// Lines after the first are indented as far as `lead` is long. A number stays with its unit.
inline void Wrap(std::vector<std::string>& lines, const std::string& lead, std::string_view text) {
  std::string line = lead;
  const std::vector<std::string_view> words = Split(text, " ");
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i];
    const bool has_unit = i + 1 < words.size() && word.back() >= '0' && word.back() <= '9';
    const std::size_t width = word.size() + (has_unit ? 1 + words[i + 1].size() : 0);
    if (line.size() > lead.size() && line.size() + 1 + width > kColumns) {
      lines.push_back(std::exchange(line, std::string(lead.size(), ' ')));
    }
    while (lead.size() + word.size() > kColumns) {  // a path, or a C++ name
      std::size_t cut = kColumns - lead.size();
      while (cut > 1 && (word[cut] & 0xc0) == 0x80) --cut;  // not within a UTF-8 character
      lines.push_back(std::exchange(line, std::string(lead.size(), ' ')).append(word, 0, cut));
      word.remove_prefix(cut);
    }
    line.append(line.size() > lead.size() ? " " : "").append(word);
  }
  if (line.size() > lead.size()) lines.push_back(line);
}

}  // namespace sadvise::report
