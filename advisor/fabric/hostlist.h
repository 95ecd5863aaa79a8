// Slurm's hostlist expressions: "tux[0-3,12],rack[1-2]n[01-04]".
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/result.h"

namespace sadvise::fabric {

inline constexpr std::size_t kMaxNodes = std::size_t{1} << 20;

// The names in the order written. Past kMaxNodes it refuses before it expands. The caller adds the
// place to a message.
Result<std::vector<std::string>> ExpandHostlist(std::string_view list);

// The start of a user's text, short enough for a message.
std::string Excerpt(std::string_view text);

}  // namespace sadvise::fabric
