// What known_counts does.
#pragma once

#include <cstddef>

namespace known {

inline constexpr unsigned kLongKernels = 40;
inline constexpr unsigned kGraphNodes = 5;
inline constexpr unsigned kGraphReplays = 6;
inline constexpr unsigned kUploadsOfEach = 25;  // of two pageable buffers, one of which changes
inline constexpr std::size_t kPageableBytes = 1'000'003;
inline constexpr unsigned kDownloads = 17;  // to pinned memory
inline constexpr std::size_t kPinnedBytes = 70'001;
inline constexpr unsigned kDeviceCopies = 3;  // and as many memsets, all of kPageableBytes

}  // namespace known
