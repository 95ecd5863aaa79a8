#pragma once

#include <cstdint>

namespace sadvise::inline base {

constexpr double Seconds(std::uint64_t ns) { return static_cast<double>(ns) * 1e-9; }

}  // namespace sadvise::inline base
