#include "advisor/model/idle_stretches.h"

#include <algorithm>

#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr std::size_t kPoints = 512;
constexpr double kLeastStretchShare = 0.1;
constexpr double kLeastStretchSeconds = 2;  // NVML's reading lags by up to a second
constexpr std::size_t kMostBetween = 3;
// A series that is shorter is of a step that started at an unknown time.
constexpr double kWholeRun = 0.8;

double SpanOf(const BusySeries& series) {
  return series.step_seconds * static_cast<double>(series.percent.size());
}

// Marks the points from `from` to `to`, which are shares of the run.
void Mark(std::vector<bool>& in_use, double from, double to) {
  const auto point = [](double share) {
    return static_cast<std::ptrdiff_t>(std::clamp(share, 0.0, 1.0) * (kPoints - 1));
  };
  if (from <= to) std::fill(in_use.begin() + point(from), in_use.begin() + point(to) + 1, true);
}

// Returns whether any GPU was read all along.
bool MarkByNvml(const Run& run, std::vector<bool>& in_use) {
  const double wall = run.WallSeconds();
  bool read = false;
  for (const GpuReading& gpu : run.usage.gpus) {
    const BusySeries& series = gpu.busy;
    if (SpanOf(series) < kWholeRun * wall) continue;
    read = true;
    const double step = series.step_seconds / wall;
    for (std::size_t i = 0; i < series.percent.size(); ++i) {
      const double start = static_cast<double>(i) * step;
      if (series.percent[i] > 0) Mark(in_use, start, start + step);
    }
  }
  return read;
}

bool SawClearLoad(const Run& run) {
  constexpr std::uint8_t kClearPercent = 5;
  return std::ranges::any_of(run.usage.gpus, [](const GpuReading& gpu) {
    return std::ranges::any_of(gpu.busy.percent,
                               [](std::uint8_t percent) { return percent >= kClearPercent; });
  });
}

void MarkByProcesses(const Run& run, std::vector<bool>& in_use) {
  const double span = Seconds(run.end_unix_ns - run.start_unix_ns);
  for (const RankUse& rank : run.ranks) {
    const double start =
        Seconds(rank.start_unix_ns - std::min(rank.start_unix_ns, run.start_unix_ns));
    if (rank.kernels > 0) Mark(in_use, start / span, (start + Seconds(rank.life_ns)) / span);
  }
}

}  // namespace

IdleStretches IdleStretchesOf(const Run& run) {
  const double wall = run.WallSeconds();
  if (run.imported || run.resources.gpus == 0 || wall < kLeastStretchSeconds) return {};
  std::vector<bool> in_use(kPoints);
  const auto is_empty = [&] { return std::ranges::count(in_use, true) == 0; };
  IdleStretches idle{.read_by_nvml = MarkByNvml(run, in_use)};
  if (is_empty() && run.observed.kernels.count == 0) {
    const bool none_worked = std::ranges::none_of(
        run.usage.gpus, [](const GpuReading& gpu) { return gpu.busy_share != 0.0; });
    if (idle.read_by_nvml && none_worked)
      idle = {.before = wall, .never_used = true, .read_by_nvml = true};
    return idle;
  }
  if (run.observed.kernels.count > 0 && !SawClearLoad(run)) in_use.assign(kPoints, false);
  if (is_empty()) {
    idle.read_by_nvml = false;
    MarkByProcesses(run, in_use);
  }
  if (is_empty()) return {};
  std::size_t between = 0;
  for (auto start = in_use.begin(); start != in_use.end();) {
    const auto end = std::find(start, in_use.end(), true);
    const double seconds = wall * static_cast<double>(end - start) / kPoints;
    if (seconds >= std::max(kLeastStretchShare * wall, kLeastStretchSeconds)) {
      (start == in_use.begin() ? idle.before
       : end == in_use.end()   ? idle.after
                               : idle.between) += seconds;
      between += start != in_use.begin() && end != in_use.end() ? 1 : 0;
    }
    start = std::find(end, in_use.end(), false);
  }
  if (between > kMostBetween) idle.between = 0;
  return idle;
}

}  // namespace sadvise::model
