// Quantities as a report words them.
#pragma once

#include <cstdint>
#include <string>

namespace sadvise::inline base {

std::string FormatDuration(double seconds);    // "40 ms", "3.2 s", "23 min", "5.1 h"
std::string FormatBytes(double bytes);         // "144 MiB"
std::string FormatCount(std::uint64_t count);  // "24,000"
std::string FormatRoughly(double number);      // "0.37", "3,700"
std::string FormatShare(double share);         // "0.4 %", "95 %"
std::string FormatPrice(double hours);         // "0.061", "120"
std::string FormatCores(std::uint32_t cores);  // "1 core"
std::string FormatUtc(std::int64_t unix_seconds, const char* format);  // as strftime takes it

}  // namespace sadvise::inline base
