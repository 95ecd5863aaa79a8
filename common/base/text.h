// Words and numbers as people type them.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sadvise::inline base {

std::string_view Trim(std::string_view text);
std::string Lowercase(std::string_view text);

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

// The trimmed, non-empty pieces between any of `separators`.
std::vector<std::string_view> Split(std::string_view text, std::string_view separators);

// `text` as a terminal, a log or a page can show it: a '?' takes the place of each byte that is not
// UTF-8, or is part of a control character or of one that reorders or breaks the line.
std::string Printable(std::string_view text);

// U+0000 to U+001F, or U+007F to U+009F.
bool HasControlCharacter(std::string_view text);

// `json` with the characters that Printable would replace written as \uXXXX, and with U+FFFD in
// place of each byte that is not UTF-8.
std::string EscapeUnprintable(std::string json);

// At most the first `max_bytes` of `text`, with no UTF-8 character cut in two.
std::string_view CutText(std::string_view text, std::size_t max_bytes);

// Nothing unless all of `text` is one number that fits.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace sadvise::inline base
