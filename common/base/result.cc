#define FMT_HEADER_ONLY  // this file alone compiles fmt's engine

#include "common/base/result.h"

#include <cerrno>
#include <system_error>

namespace sadvise::inline base {

std::string FormatPacked(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string LastSystemError() { return std::generic_category().message(errno); }

}  // namespace sadvise::inline base
