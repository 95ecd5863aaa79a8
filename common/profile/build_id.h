// Tells the binary that ran from another with its path: one that was rebuilt meanwhile, or the
// node's own where the job ran in a container.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace sadvise::inline profile {

// The first bytes of the GNU build ID that the linker gave a binary, or 0 if it has none.
inline std::uint32_t ShortBuildId(const void* id, std::int64_t bytes) {
  std::uint32_t start = 0;
  if (bytes > 0) std::memcpy(&start, id, std::min<std::size_t>(bytes, sizeof start));
  return start;
}

}  // namespace sadvise::inline profile
