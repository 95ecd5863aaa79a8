// Words and numbers as people type them.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sadvise {

std::string_view Trim(std::string_view text);
std::string Lowercase(std::string_view text);

// The trimmed, non-empty pieces between any of `separators`.
std::vector<std::string_view> Split(std::string_view text, std::string_view separators);

// `text` with control characters replaced, so that a terminal or a log shows it as text.
std::string Printable(std::string_view text);

// Nothing unless all of `text` is one number that fits.
template <typename Number>
std::optional<Number> ParseNumber(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace sadvise
