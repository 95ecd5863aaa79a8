#include "profiler/node/gpu_monitor.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sadvise::node {

namespace {

constexpr std::size_t kMaxSteps = 128;
// After a longer pause the sampler was suspended with its job, and a sample says nothing of that.
constexpr double kLongestSampleSeconds = 10;
constexpr double kRecentSeconds = 30;  // a sample's weight falls to a seventh in a minute

// Rounded up, so that only a step with no work at all reads 0.
void AddStep(BusySeries& series, double percent) {
  std::vector<std::uint8_t>& steps = series.percent;
  steps.push_back(static_cast<std::uint8_t>(std::clamp(std::ceil(percent - 1e-6), 0.0, 100.0)));
  if (steps.size() < kMaxSteps) return;
  for (std::size_t i = 0; i < kMaxSteps / 2; ++i)
    steps[i] = (steps[2 * i] + steps[2 * i + 1] + 1) / 2;
  steps.resize(kMaxSteps / 2);
  series.step_seconds *= 2;
}

}  // namespace

GpuMonitor::GpuMonitor(nvml::NvmlDevice device)
    : device_(std::move(device)), first_millijoules_(device_.EnergyMillijoules()) {
  reading_.uuid = device_.Uuid();
  reading_.name = device_.Name();
  reading_.link_limit = device_.LinkLimit();
}

// A sample stands for the time since the one before.
void GpuMonitor::AddBusyTime(double seconds, unsigned percent) {
  const double share = std::min(percent, 100U) / 100.0;
  seconds_ += seconds;
  busy_seconds_ += seconds * share;
  if (seconds_ > 0) reading_.busy_share = busy_seconds_ / seconds_;
  reading_.recent_busy_share =
      std::lerp(reading_.recent_busy_share.value_or(share), share,
                std::min(1.0, seconds / std::clamp(seconds_, 1e-3, kRecentSeconds)));
  reading_.idle_seconds = percent > 0 ? 0 : reading_.idle_seconds + seconds;
  BusySeries& series = reading_.busy;
  while (step_seconds_ + seconds >= series.step_seconds) {
    const double part = series.step_seconds - std::exchange(step_seconds_, 0);
    AddStep(series,
            100 * (std::exchange(step_busy_seconds_, 0) + part * share) / series.step_seconds);
    seconds -= part;
  }
  step_seconds_ += seconds;
  step_busy_seconds_ += seconds * share;
}

const GpuReading& GpuMonitor::Sample() {
  const auto now = std::chrono::steady_clock::now();
  const double seconds =
      std::min(std::chrono::duration<double>(now - std::exchange(last_sample_, now)).count(),
               kLongestSampleSeconds);
  if (const auto percent = busy_percent_ = device_.BusyPercent()) {
    AddBusyTime(seconds, *percent);
    if (const PcieLink now_link = *percent > 0 ? device_.Link() : PcieLink{}; now_link.width > 0) {
      const PcieLink best = reading_.link.value_or(now_link);
      reading_.link = {std::max(best.generation, now_link.generation),
                       std::max(best.width, now_link.width)};
    }
  } else {
    reading_.idle_seconds = 0;  // it may be at work unseen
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
