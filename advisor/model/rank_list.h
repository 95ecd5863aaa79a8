// Ranks as a reader wants to see them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sadvise::model {

// "0-3, 7", cut short after a few.
std::string FormatRanks(const std::vector<std::uint32_t>& ranks);

}  // namespace sadvise::model
