#pragma once

#include <cstdint>

namespace sadvise {

constexpr double Seconds(std::uint64_t ns) { return static_cast<double>(ns) * 1e-9; }

}  // namespace sadvise
