// Prose in lines that fit a terminal.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sadvise::report {

inline constexpr std::size_t kColumns = 80;

struct Margins {
  std::size_t columns = kColumns;
  std::optional<std::size_t> indent;  // of the lines after the first; by default, the lead's length
};

// A number stays with its unit, and a `command to type` stays whole.
void Wrap(std::vector<std::string>& lines, const std::string& lead, std::string_view text,
          const Margins& margins = {});

}  // namespace sadvise::report
