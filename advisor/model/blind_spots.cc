#include "advisor/model/blind_spots.h"

#include <algorithm>

#include "advisor/model/gpu_estimate.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr double kMostLostShare = 0.25;     // of the launches
constexpr double kMostLoadingShare = 0.25;  // of the wall time
constexpr double kTellingSeconds = 1;
// So many calls of one kind are a loop, even with no marks on its steps.
constexpr std::uint64_t kLoopCalls = 100;

bool KeptAGpuBusy(const Run& run) {
  return std::ranges::any_of(run.usage.gpus,
                             [](const GpuReading& gpu) { return gpu.busy_share > 0.5; });
}

std::string WhichKernelsAreMissing(const Run& run, const WallSplit& split) {
  const Trace& trace = run.observed;
  const double wall = run.WallSeconds();
  // A trace may well end while the last launches are still queued.
  if (split.kernel > (1 - kMostLostShare) * wall ||
      CallTotal(trace, CallKind::kGraphLaunch).count > 0)
    return "";
  if (trace.captured_launches > trace.kernels.count) {
    return Format(
        "{} launches only built CUDA graphs, and none of those was replayed. A trace of the "
        "replays would settle it.",
        FormatCount(trace.captured_launches));
  }
  const std::uint64_t launches = CallTotal(trace, CallKind::kLaunch).count;
  const std::uint64_t lost = launches - std::min(launches, trace.kernels.count);
  if (lost < 2 || static_cast<double>(lost) <= kMostLostShare * static_cast<double>(launches))
    return "";
  return Format(
      "{} of {} launches have no kernel: their records were lost, or they only built a graph. A "
      "whole trace of the job's steps would settle it.",
      FormatCount(lost), FormatCount(launches));
}

}  // namespace

std::string WhatIsUnseen(const Run& run, const WallSplit& split) {
  if (run.imported && run.observed.kernels.count == 0) {
    return "The trace holds no kernel. A whole one that records CUDA activity would settle it.";
  }
  if (run.trace_mode == TraceMode::kNone)
    return "CUDA was not observed: tracing was off, as it is with a speed-up. A run with it on "
           "would settle it.";
  if (run.processes == 0 && run.resources.gpus == 0 && run.WallSeconds() < kLeastRunSeconds) {
    return Format(
        "CUDA was not observed, and a run of under {:.0f} s is too short to tell whether a GPU "
        "would "
        "help. A longer run would settle it.",
        kLeastRunSeconds);
  }
  if (run.processes == 0 && !run.job) {
    return "CUDA was not observed: the command seems to have used none. If it starts a container "
           "that does, run sadvise inside that container.";
  }
  if (run.processes == 0) {
    return "CUDA was not observed: the job either used none, or used it out of sight, as in a "
           "container. A run under `sadvise run` inside the container would settle it.";
  }
  if (run.blind_share > 0.5 && !KeptAGpuBusy(run)) return kMostlyUnseen;
  if (run.observed.kernels.count == 0)
    return "No kernel was observed. A traced run that reaches its work on the GPU would settle it.";
  if (std::string missing = WhichKernelsAreMissing(run, split); !missing.empty()) return missing;
  if (split.unseen <= run.WallSeconds() / 2) return "";
  return Format(
      "For {} the GPU was at work that the trace does not hold, such as work queued before it "
      "began. A longer trace, on a GPU that nothing else uses, would settle it.",
      FormatDuration(split.unseen));
}

std::string WhyUnrepresentative(const Run& run) {
  const Trace& trace = run.critical;
  if (!run.imported) return "";
  if (Seconds(trace.loading_ns) > kMostLoadingShare * run.WallSeconds()) {
    return Format(
        "{} of the trace went on first launches, which load their code and are paid once. A trace "
        "of later steps would settle it.",
        FormatDuration(Seconds(trace.loading_ns)));
  }
  if (Seconds(trace.split.setup_ns) > run.WallSeconds() / 2 && trace.graph_kernels.count == 0) {
    return Format(
        "{} of the trace went on starting CUDA, which is paid once. A trace of later steps would "
        "settle it.",
        FormatDuration(Seconds(trace.split.setup_ns)));
  }
  const auto loops = [](const CallGroup& calls) { return calls.tally.count >= kLoopCalls; };
  if (run.WallSeconds() >= kTellingSeconds || trace.marked_steps > 0 ||
      trace.kernels.count >= kLoopCalls || std::ranges::any_of(trace.calls, loops))
    return "";
  return Format(
      "{} that are not known to repeat say nothing of a job. A trace of a second or more would "
      "settle it, or one of several steps marked with the profiler's step().",
      FormatDuration(run.WallSeconds()));
}

}  // namespace sadvise::model
