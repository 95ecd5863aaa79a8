#include "advisor/model/core_use.h"

#include <algorithm>

#include "advisor/model/stack_frames.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Threads that queue beside idle cores are badly pinned, or other jobs are in their way.
constexpr double kLeastFullShare = 0.7;

constexpr auto kThreadedBlasMarks = std::to_array<FrameMark>({{"openblas", ""}, {"/libmkl", ""}});

// In half of the time for which its GPU was idle, or more.
bool RanThreadPool(const HostProfile& profile) {
  std::uint64_t idle_ns = 0;
  std::uint64_t pooled_ns = 0;
  for (const StackGroup& stack : profile.stacks) {
    if (stack.worker || stack.state != ThreadState::kRunning) continue;
    idle_ns += stack.time.gpu_idle_ns;
    const bool pooled = std::ranges::any_of(stack.frames, [&](std::uint32_t index) {
      const StackFrame& frame = profile.frames[index];
      return MatchesAny(kOpenMpMarks, frame) || MatchesAny(kThreadedBlasMarks, frame);
    });
    pooled_ns += pooled ? stack.time.gpu_idle_ns : 0;
  }
  return pooled_ns > 0 && 2 * pooled_ns >= idle_ns;
}

}  // namespace

bool FillsCores(const HostCause& cause, double cores) {
  const bool of_job =
      cause.activity == HostActivity::kLoadingData || cause.activity >= HostActivity::kOptimizer;
  return of_job && cause.time.cpu_ns > 0 &&
         Seconds(cause.time.cpu_ns) >= kLeastFullShare * cores * Seconds(cause.time.ns);
}

std::optional<CoreUse> CoreUseOf(const Run& run, double host_seconds) {
  if (run.resources.gpus == 0 || run.resources.nodes != 1 || run.resources.cores == 0)
    return std::nullopt;
  CoreUse use{.held = static_cast<double>(run.resources.cores)};
  StackTime full;
  for (const HostCause& cause : HostCausesOf(run, host_seconds)) {
    if (!FillsCores(cause, use.held) || cause.activity == HostActivity::kGpuWork ||
        cause.activity == HostActivity::kOptimizer)
      continue;
    full += cause.time;
    use.full_seconds += cause.seconds;
  }
  if (use.full_seconds <= 0 || full.ns == 0) return std::nullopt;
  use.wanted = Seconds(full.cpu_ns + full.queued_ns) / Seconds(full.ns);
  use.has_thread_pool = RanThreadPool(run.host_profile);
  return use;
}

}  // namespace sadvise::model
