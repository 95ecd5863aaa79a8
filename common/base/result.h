// Result<T>, the return type of whatever input can break, and the formatting that its messages use.
#pragma once

#ifndef FMT_ASSERT  // fmt's own would end the process, which may be someone else's
#define FMT_ASSERT(condition, message) static_cast<void>(0)
#endif
#include <fmt/core.h>

#include <string>
#include <tl/expected.hpp>

namespace sadvise::inline base {

struct Error {
  std::string message;  // the place, the fault and the remedy
};

template <typename T = void>
using Result = tl::expected<T, Error>;

// Out of line, so that fmt's engine is compiled once.
std::string FormatPacked(fmt::string_view pattern, fmt::format_args arguments);

template <typename... Args>
std::string Format(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  return FormatPacked(pattern, fmt::make_format_args(arguments...));
}

template <typename... Args>
tl::unexpected<Error> Fail(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
  return tl::unexpected(Error{FormatPacked(pattern, fmt::make_format_args(arguments...))});
}

// Passes on the error of a result of another type.
template <typename T>
tl::unexpected<Error> Pass(const Result<T>& failed) {
  return tl::unexpected(failed.error());
}

// What errno says now.
std::string LastSystemError();

}  // namespace sadvise::inline base
