// Traffic as a Matrix Market file: bytes from row to column, with ranks counted from 1.
#pragma once

#include "common/profile/traffic.h"

namespace sadvise::fabric {

inline constexpr std::size_t kMaxMatrixBytes = std::size_t{512} << 20;
// All pairs of 8,192 ranks, which take 1.5 GiB. A file within its limit could have eight times as
// many.
inline constexpr std::size_t kMaxMatrixPairs = std::size_t{1} << 26;

// Takes coordinate and array files; integer, real and pattern; general and symmetric. Entries given
// twice add up.
Result<TrafficMatrix> ReadMatrixMarket(std::string_view text, const std::string& place);

}  // namespace sadvise::fabric
