#include "advisor/assess/next_request.h"

#include <algorithm>
#include <cmath>

#include "advisor/model/finding_rules.h"

namespace sadvise::assess {
namespace {

// Memory is read only every few seconds, and the next input may be larger.
constexpr double kHeadroom = 1.5;
constexpr double kTightShare = 0.9;
constexpr double kMebibyte = 1 << 20;
constexpr double kLeastMinutes = 10;
// In a shorter run, the samples may have missed the peak.
constexpr double kLeastSampledSeconds = 3;

// A request is changed only if a third of it can go, or if it nearly ran out.
bool IsWorthChanging(const ResourceUse& use, double wanted) {
  return use.asked > 0 && (kHeadroom * wanted <= use.asked || use.used > kTightShare * use.asked);
}

// Their remedies take more cores, so fewer would be the wrong advice.
bool NeedsCores(const model::Finding& finding) {
  return finding.kind == model::kDataLoading || finding.kind == model::kTooFewCores ||
         finding.kind == model::kHostWork || finding.kind == model::kStarvedGpu;
}

// Of one node. Steps may run side by side, so their peaks are added.
double PeakCores(const Run& run) {
  double cores = 0;
  for (const NodeProfile& node : run.node_profiles) {
    if (!node.profile.steps.empty())
      cores += std::ranges::max(node.profile.steps, {}, &HostStep::cores).cores;
  }
  return cores;
}

void AddCores(const Run& run, const Conclusion& conclusion, NextRequest& next) {
  const Resources& had = run.resources;
  if (run.node_profiles.empty() || std::ranges::any_of(conclusion.findings, NeedsCores)) return;
  const double tasks = std::max(had.tasks, had.nodes);
  const double peak = std::max(PeakCores(run) * had.nodes, next.cores.used);
  const double each = std::max(1.0, std::ceil(peak / tasks));
  if (kHeadroom * each * tasks <= had.cores)
    next.options.push_back(Format("--cpus-per-task={:.0f}", each));
}

}  // namespace

NextRequest NextRequestOf(const Run& run, const Conclusion& conclusion) {
  const record::RunRecord& record = conclusion.record;
  const Resources& had = run.resources;
  const double wall = run.WallSeconds();
  // A changed run had another request than the one on record.
  const record::Submission asked =
      record.Applied() == record::Change::kNone ? record.submission : record::Submission{};
  NextRequest next{
      .gpus = {.asked = static_cast<double>(had.gpus)},
      .gpu_memory_bytes = {.asked =
                               static_cast<double>(run.device.value_or(Device{}).memory_bytes)},
      .cores = {wall > 0 ? run.usage.cpu_seconds / wall : 0, static_cast<double>(had.cores)},
      .memory_bytes = {static_cast<double>(run.usage.peak_memory_bytes),
                       kMebibyte * static_cast<double>(asked.memory_mb) / std::max(had.nodes, 1U)},
      .seconds = {wall, 60.0 * asked.time_limit_minutes}};
  for (const GpuReading& gpu : run.usage.gpus) {
    next.gpus.used += gpu.busy_share.value_or(0);
    next.gpu_memory_bytes.used =
        std::max(next.gpu_memory_bytes.used, static_cast<double>(gpu.peak_memory_bytes));
  }
  if (!run.job || run.running || record.outcome != record::Outcome::kCompleted ||
      run.failed_steps || record.Applied() != record::Change::kNone || wall < kLeastSampledSeconds)
    return next;

  if (record.gpus.needed > 0 && record.gpus.needed < had.gpus && had.nodes == 1)
    next.options.push_back(Format("--gres=gpu:{}", record.gpus.needed));
  AddCores(run, conclusion, next);
  const double gibibytes = std::ceil(kHeadroom * next.memory_bytes.used / kMebibyte / 1024);
  // Steps that run side by side are measured apart, so their sum is not known.
  if (run.node_profiles.size() <= 2 && gibibytes > 0 &&
      IsWorthChanging(next.memory_bytes, gibibytes * 1024 * kMebibyte))
    next.options.push_back(Format("--mem={:.0f}G", gibibytes));
  const auto minutes =
      static_cast<std::uint64_t>(std::max(kLeastMinutes, std::ceil(kHeadroom * wall / 60)));
  if (IsWorthChanging(next.seconds, 60.0 * static_cast<double>(minutes)))
    next.options.push_back(Format("--time={}:{:02}:00", minutes / 60, minutes % 60));
  return next;
}

}  // namespace sadvise::assess
