// The spelling of enumerators in files, options and JSON. An enum takes part by declaring, beside
// itself, `constexpr std::array<std::string_view, N> NamesOf(Enum)` in enumerator order.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/text.h"

namespace sadvise::inline base {

template <typename... Words>
constexpr std::array<std::string_view, sizeof...(Words)> Names(Words... words) {
  return {words...};
}

template <typename Enum>
concept NamedEnum = requires(Enum value) {
  NamesOf(value);
};

template <NamedEnum Enum>
constexpr std::string_view Name(Enum value) {
  return NamesOf(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
constexpr auto Enumerators() {
  std::array<Enum, NamesOf(Enum{}).size()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all.at(i) = static_cast<Enum>(i);
  return all;
}

// Ignores case and surrounding blanks.
template <NamedEnum Enum>
std::optional<Enum> ParseName(std::string_view text) {
  const std::string word = Lowercase(Trim(text));
  for (const Enum value : Enumerators<Enum>()) {
    if (Name(value) == word) return value;
  }
  return std::nullopt;
}

// "a, b or c", for error messages.
template <NamedEnum Enum>
std::string ListNames() {
  constexpr auto kNames = NamesOf(Enum{});
  std::string list;
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (i > 0) list += i + 1 == kNames.size() ? " or " : ", ";
    list += kNames.at(i);
  }
  return list;
}

}  // namespace sadvise::inline base
