#include "advisor/report/chart.h"

#include <algorithm>
#include <cmath>

namespace sadvise::report {
namespace {

constexpr int kMostTicks = 9;

}  // namespace

double Axis::Share(double value) const {
  if (!(high > low)) return 0;
  value = std::clamp(value, low, high);
  return log_step > 0 ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

std::vector<double> Axis::Ticks() const {
  std::vector<double> ticks;
  if (!label || !(high > low)) return ticks;
  if (log_step > 0) {
    const double steps = std::round(std::log(high / low) / std::log(log_step));
    const double factor = std::pow(log_step, std::ceil(steps / (kMostTicks - 1)));
    for (int i = 0; i < kMostTicks; ++i) ticks.push_back(low * std::pow(factor, i));
  } else {
    const double decade = std::pow(10, std::floor(std::log10(high - low)));
    const double count = (high - low) / decade;
    const double step = decade * (count > 5 ? 2 : count > 2 ? 1 : 0.5);
    for (int i = 0; i < kMostTicks; ++i) ticks.push_back(low + step * i);
  }
  std::erase_if(ticks, [&](double tick) { return tick > high * 1.001; });
  return ticks;
}

Axis LogAxis(const std::vector<double>& values, std::function<std::string(double)> label,
             double step) {
  std::vector<double> powers;
  for (const double value : values) {
    if (value > 0 && std::isfinite(value)) powers.push_back(std::log(value) / std::log(step));
  }
  if (powers.empty()) powers.push_back(0);
  const double lowest = std::floor(std::ranges::min(powers));
  return {std::pow(step, lowest),
          std::pow(step, std::max(std::ceil(std::ranges::max(powers)), lowest + 1)),
          std::move(label), step};
}

}  // namespace sadvise::report
