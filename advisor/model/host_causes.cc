#include "advisor/model/host_causes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "advisor/model/stack_frames.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr auto kWorkerMarks = std::to_array<FrameMark>(
    {{"", "_MultiProcessing"}, {"torch/utils/data/", "_get_data"}, {"multiprocessing/", ""}});

bool KeepsGpuFed(HostActivity activity) {
  return activity == HostActivity::kGpuWork || activity == HostActivity::kOptimizer ||
         activity == HostActivity::kRanks;
}

HostCause CauseOf(const StackGroup& stack, const StackMeaning& meaning,
                  const HostProfile& profile) {
  HostCause cause{.activity = meaning.activity,
                  .called = meaning.called != nullptr ? meaning.called->function : "",
                  .state = stack.state};
  for (const std::uint32_t index : stack.frames) {
    const StackFrame& frame = profile.frames[index];
    cause.in_python |= frame.module.empty();
    cause.with_workers |= MatchesAny(kWorkerMarks, frame);
  }
  return cause;
}

}  // namespace

std::vector<double> WaitsUnderStacks(const Run& run, double host_seconds) {
  const std::vector<StackGroup>& stacks = run.host_profile.stacks;
  const StackReader reader(run.host_profile, run.resources.gpus > 0);
  double watched = 0;
  double certain = 0;
  double doubtful = 0;
  std::vector<bool> feeds;
  for (const StackGroup& stack : stacks) {
    feeds.push_back(KeepsGpuFed(reader.Read(stack).activity));
    if (stack.worker) continue;
    watched += Seconds(stack.time.ns);
    if (feeds.back()) continue;
    certain += Seconds(stack.time.gpu_unused_ns);
    doubtful += Seconds(stack.time.ns) - Seconds(stack.time.gpu_unused_ns);
  }
  // Steps that run side by side are each watched all the time.
  const double scale = watched > run.WallSeconds() ? run.WallSeconds() / watched : 1;
  const double exposed = doubtful > 0 && scale > 0
                             ? std::clamp((host_seconds / scale - certain) / doubtful, 0.0, 1.0)
                             : 0;
  std::vector<double> waits;
  for (std::size_t i = 0; i < stacks.size(); ++i) {
    const StackTime& time = stacks[i].time;
    const double seconds = run.imported || feeds[i]
                               ? Seconds(time.gpu_idle_ns)
                               : std::lerp(Seconds(time.gpu_unused_ns), Seconds(time.ns), exposed);
    waits.push_back(stacks[i].worker ? 0 : scale * seconds);
  }
  return waits;
}

std::vector<HostCause> HostCausesOf(const Run& run, double host_seconds) {
  const HostProfile& profile = run.host_profile;
  const StackReader reader(profile, run.resources.gpus > 0);
  const std::vector<double> waits = WaitsUnderStacks(run, host_seconds);
  std::map<std::pair<HostActivity, std::string>, HostCause> grouped;
  std::uint64_t all_steps = 0;
  for (std::size_t i = 0; i < profile.stacks.size(); ++i) {
    const StackGroup& stack = profile.stacks[i];
    // A trace without Python's stacks says nothing of the time outside its spans.
    if (stack.worker || (run.imported && stack.frames.empty())) continue;
    const StackMeaning meaning = reader.Read(stack);
    const std::string place = meaning.blamed != nullptr ? DescribeFrame(*meaning.blamed) : "";
    HostCause& cause =
        grouped.try_emplace({meaning.activity, place}, CauseOf(stack, meaning, profile))
            .first->second;
    cause.place = place;
    cause.time += stack.time;
    cause.seconds += waits[i];
    all_steps |= stack.time.steps;
  }
  std::vector<HostCause> causes;
  for (auto& [key, cause] : grouped) {
    const std::uint64_t steps = cause.time.steps;
    const int reach = static_cast<int>(std::bit_width(steps)) - std::countr_zero(steps);
    cause.recurs = 3 * reach >= static_cast<int>(std::bit_width(all_steps));
    causes.push_back(std::move(cause));
  }
  std::ranges::stable_sort(causes, std::greater(), &HostCause::seconds);
  return causes;
}

void CorrectDispatch(const Run& run, HostTime& host) {
  double shown = 0;
  for (const HostCause& cause : HostCausesOf(run, 0)) {
    // A sample on the owner's own line may well be of dispatch.
    const bool evident =
        cause.activity <= HostActivity::kFiles && cause.activity != HostActivity::kStartingUp;
    if (run.imported ? !KeepsGpuFed(cause.activity) : evident && cause.recurs)
      shown += Seconds(cause.time.gpu_idle_ns);
  }
  const double moved =
      std::clamp(shown - (run.imported ? host.Own() : host.between), 0.0, host.dispatch);
  host.dispatch -= moved;
  host.between += moved;
}

std::string BusiestLine(const HostProfile& profile,
                        const std::function<bool(const StackGroup&)>& pick) {
  const StackReader reader(profile);
  std::map<std::string, std::uint64_t> ns_of_line;
  for (const StackGroup& stack : profile.stacks) {
    const StackMeaning meaning = reader.Read(stack);
    if (!pick(stack) || KeepsGpuFed(meaning.activity) ||
        meaning.activity == HostActivity::kStartingUp)
      continue;
    const StackFrame* line = meaning.blamed;
    for (const std::uint32_t index : stack.frames) {
      if (IsOwnLine(profile.frames[index])) line = &profile.frames[index];
    }
    if (line != nullptr) ns_of_line[DescribeFrame(*line)] += stack.time.ns;
  }
  const auto most =
      std::ranges::max_element(ns_of_line, {}, [](const auto& line) { return line.second; });
  return most != ns_of_line.end() ? most->first : "";
}

}  // namespace sadvise::model
