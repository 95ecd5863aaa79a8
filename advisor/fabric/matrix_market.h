// Traffic as a Matrix Market file: bytes from row to column, with ranks counted from 1.
#pragma once

#include "profiler/format/traffic.h"

namespace sadvise {

inline constexpr std::size_t kMaxMatrixBytes = std::size_t{512} << 20;

// Takes coordinate and array files; integer, real and pattern; general and symmetric. Entries given
// twice add up.
Result<TrafficMatrix> ReadMatrixMarket(std::string_view text, const std::string& place);

}  // namespace sadvise
