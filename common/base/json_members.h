// Declares the members of a struct once, for both reading and writing JSON. In its namespace:
//
//   SADVISE_JSON(PcieLink, generation, width)
//
// A member may be a number, a bool, a string, a named enum, another such struct, or an optional, a
// vector, a set or a map by name of those. On reading, an absent member keeps its default and an
// unknown one is skipped, so that a format can grow.
#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#define SADVISE_JSON(Type, ...)                                   \
  template <std::same_as<Type> Self, typename Visitor>            \
  void ForEachMember(const Self& /*tag*/, const Visitor& visit) { \
    SADVISE_RESCAN_64(SADVISE_VISIT_MEMBERS(__VA_ARGS__))         \
  }

// A macro cannot call itself, but it can leave a call that the next scan expands.
#define SADVISE_VISIT_MEMBERS(name, ...)       \
  visit(std::string_view(#name), &Self::name); \
  __VA_OPT__(SADVISE_VISIT_REST SADVISE_PARENTHESES(__VA_ARGS__))
#define SADVISE_VISIT_REST() SADVISE_VISIT_MEMBERS
#define SADVISE_PARENTHESES ()
#define SADVISE_RESCAN_64(...) \
  SADVISE_RESCAN_16(SADVISE_RESCAN_16(SADVISE_RESCAN_16(SADVISE_RESCAN_16(__VA_ARGS__))))
#define SADVISE_RESCAN_16(...) \
  SADVISE_RESCAN_4(SADVISE_RESCAN_4(SADVISE_RESCAN_4(SADVISE_RESCAN_4(__VA_ARGS__))))
#define SADVISE_RESCAN_4(...) \
  SADVISE_RESCAN(SADVISE_RESCAN(SADVISE_RESCAN(SADVISE_RESCAN(__VA_ARGS__))))
#define SADVISE_RESCAN(...) __VA_ARGS__

namespace sadvise::inline base {

template <typename T>
concept JsonOptional = std::same_as<T, std::optional<typename T::value_type>>;

template <typename T>
concept JsonMap = requires {
  typename T::mapped_type;
};

}  // namespace sadvise::inline base
