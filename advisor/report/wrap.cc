#include "advisor/report/wrap.h"

#include <algorithm>
#include <span>
#include <utility>

#include "common/base/text.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostCommandColumns = 60;

// Of the first word, and of those that must stay with it.
std::size_t WidthOf(std::span<const std::string_view> words) {
  const std::string_view word = words.front();
  if (word.starts_with('`') && std::ranges::count(word, '`') == 1) {
    std::size_t width = word.size();
    for (const std::string_view next : words.subspan(1)) {
      width += 1 + next.size();
      if (width > kMostCommandColumns) break;
      if (next.find('`') != next.npos) return width;
    }
  }
  const bool has_unit = words.size() > 1 && word.back() >= '0' && word.back() <= '9';
  return word.size() + (has_unit ? 1 + words[1].size() : 0);
}

}  // namespace

void Wrap(std::vector<std::string>& lines, const std::string& lead, std::string_view text,
          const Margins& margins) {
  const std::string indent(margins.indent.value_or(lead.size()), ' ');
  std::string line = lead;
  bool has_words = false;
  const std::vector<std::string_view> words = Split(text, " ");
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i];
    if (has_words && line.size() + 1 + WidthOf(std::span(words).subspan(i)) > margins.columns) {
      lines.push_back(std::exchange(line, indent));
    } else if (has_words) {
      line += ' ';
    }
    while (line.size() + word.size() > margins.columns) {  // a path, or a C++ name
      const std::size_t cut =
          std::max<std::size_t>(CutText(word, margins.columns - line.size()).size(), 1);
      lines.push_back(std::exchange(line, indent).append(word, 0, cut));
      word.remove_prefix(cut);
    }
    line += word;
    has_words = true;
  }
  if (has_words) lines.push_back(line);
}

}  // namespace sadvise::report
