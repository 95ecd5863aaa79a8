#include "profiler/node/gpu_monitor.h"

#include <algorithm>
#include <utility>

namespace sadvise::node {

namespace {

constexpr std::size_t kMaxSteps = 128;
// After a longer pause the sampler was suspended with its job, and a sample says nothing of that.
constexpr double kLongestSampleSeconds = 10;

// The steps up to `seconds` get the latest sample. When there are too many, each two become one.
void Extend(BusySeries& series, double seconds, unsigned percent) {
  std::vector<std::uint8_t>& steps = series.percent;
  while (static_cast<double>(steps.size() + 1) * series.step_seconds <= seconds) {
    steps.push_back(static_cast<std::uint8_t>(std::min(percent, 100U)));
    if (steps.size() < kMaxSteps) continue;
    for (std::size_t i = 0; i < kMaxSteps / 2; ++i)
      steps[i] = (steps[2 * i] + steps[2 * i + 1]) / 2;
    steps.resize(kMaxSteps / 2);
    series.step_seconds *= 2;
  }
}

}  // namespace

GpuMonitor::GpuMonitor(nvml::NvmlDevice device)
    : device_(std::move(device)), first_millijoules_(device_.EnergyMillijoules()) {
  reading_.uuid = device_.Uuid();
  reading_.name = device_.Name();
  reading_.link_limit = device_.LinkLimit();
}

const GpuReading& GpuMonitor::Sample() {
  const auto now = std::chrono::steady_clock::now();
  const double seconds =
      std::min(std::chrono::duration<double>(now - std::exchange(last_sample_, now)).count(),
               kLongestSampleSeconds);
  if (const auto percent = busy_percent_ = device_.BusyPercent()) {
    seconds_ += seconds;
    Extend(reading_.busy, seconds_, *percent);
    busy_seconds_ += seconds * *percent / 100;
    if (seconds_ > 0) reading_.busy_share = busy_seconds_ / seconds_;
    if (const PcieLink now_link = *percent > 0 ? device_.Link() : PcieLink{}; now_link.width > 0) {
      const PcieLink best = reading_.link.value_or(now_link);
      reading_.link = {std::max(best.generation, now_link.generation),
                       std::max(best.width, now_link.width)};
    }
  }
  reading_.peak_memory_bytes =
      std::max(reading_.peak_memory_bytes, device_.UsedMemoryBytes().value_or(0));
  if (const auto millijoules = device_.EnergyMillijoules();
      millijoules && first_millijoules_ && *millijoules >= *first_millijoules_) {
    reading_.energy_joules = static_cast<double>(*millijoules - *first_millijoules_) / 1000;
  }
  if (const auto counters = device_.Counters()) reading_.counters = counters;
  return reading_;
}

}  // namespace sadvise::node
