// Quantities as a report words them.
#pragma once

#include <cstdint>
#include <string>

namespace sadvise {

std::string SayDuration(double seconds);    // "40 ms", "3.2 s", "23 min", "5.1 h"
std::string SayBytes(double bytes);         // "144 MiB"
std::string SayCount(std::uint64_t count);  // "24,000"
std::string SayRoughly(double number);      // "0.37", "3,700"
std::string SayShare(double share);         // "0.4 %", "95 %"
std::string SayPrice(double hours);         // "0.061", "120"
std::string SayCores(std::uint32_t cores);  // "1 core"

}  // namespace sadvise
