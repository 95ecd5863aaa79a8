#include "common/base/quantities.h"

#include <array>
#include <cmath>
#include <ctime>

#include "common/base/result.h"

namespace sadvise::inline base {
namespace {

std::string TwoDigits(double value) { return Format("{:.{}f}", value, value < 9.95 ? 1 : 0); }

}  // namespace

std::string FormatDuration(double seconds) {
  if (seconds > 0 && seconds < 0.0009995) return TwoDigits(seconds * 1e6) + " us";
  if (seconds < 0.9995) return Format("{:.0f} ms", seconds * 1000);
  if (seconds < 120) return TwoDigits(seconds) + " s";
  return seconds < 7200 ? TwoDigits(seconds / 60) + " min" : TwoDigits(seconds / 3600) + " h";
}

std::string FormatBytes(double bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return Format("{} {}", unit == 0 ? Format("{:.0f}", bytes) : TwoDigits(bytes), kUnits.at(unit));
}

std::string FormatCount(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string FormatRoughly(double number) {
  if (number < 10 || number > 1e15) return Format("{:.2g}", number);
  const double step = std::pow(10, std::floor(std::log10(number)) - 1);
  return FormatCount(static_cast<std::uint64_t>(std::round(number / step) * step));
}

std::string FormatShare(double share) {
  return Format("{:.{}f} %", share * 100, share > 0 && share < 0.0095 ? 1 : 0);
}

std::string FormatPrice(double hours) {
  return hours < 99 ? Format("{:.2g}", hours) : Format("{:.0f}", hours);
}

std::string FormatCores(std::uint32_t cores) {
  return Format("{} core{}", cores, cores == 1 ? "" : "s");
}

std::string FormatUtc(std::int64_t unix_seconds, const char* format) {
  const std::time_t time = unix_seconds;
  std::tm utc{};
  std::array<char, 32> text{};
  gmtime_r(&time, &utc);
  return {text.data(), std::strftime(text.data(), text.size(), format, &utc)};
}

}  // namespace sadvise::inline base
