// sadvise-node STAGE PID GPUS: samples the descendants of PID, and the GPUs in the comma-separated
// list GPUS (or `all`), until standard input ends. It may be killed at any moment, so it rewrites
// its file in STAGE after every sample.
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "profiler/format/stage.h"
#include "profiler/format/summary_io.h"
#include "profiler/node/gpu_monitor.h"
#include "profiler/node/process_tree.h"

namespace sadvise {
namespace {

// Quick at first, so that a short job gets readings too.
constexpr int kFirstPauseMs = 50;
constexpr int kLongestPauseMs = 1000;

std::vector<GpuMonitor> OpenGpus(std::string_view list) {
  std::vector<GpuMonitor> gpus;
  if (list == "all") {
    while (const auto device = NvmlDevice::Open(std::to_string(gpus.size()))) {
      gpus.emplace_back(*device);
    }
    return gpus;
  }
  for (const std::string_view id : Split(list, ",")) {
    if (const auto device = NvmlDevice::Open(std::string(id))) gpus.emplace_back(*device);
  }
  return gpus;
}

bool InputEndsWithin(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, milliseconds) > 0;
}

void Sample(const Path& stage, pid_t root, std::string_view gpu_list) {
  NodeUsage usage;
  std::vector<GpuMonitor> gpus;
  const auto sample = [&] {
    const TreeUsage tree = MeasureDescendants(root);
    usage.cpu_seconds = std::max(usage.cpu_seconds, tree.cpu_seconds);
    usage.peak_memory_bytes = std::max(usage.peak_memory_bytes, tree.resident_bytes);
    sigset_t pending;
    usage.told_to_stop = sigpending(&pending) == 0 && sigismember(&pending, SIGTERM) == 1;
    usage.gpus.clear();
    for (GpuMonitor& gpu : gpus) usage.gpus.push_back(gpu.Sample());
    static_cast<void>(WriteFile(stage / kUsageFile, ToJson(usage)));  // the next may succeed
  };
  sample();  // NVML can take seconds to start
  gpus = OpenGpus(gpu_list);
  sample();
  for (int pause_ms = kFirstPauseMs; !InputEndsWithin(pause_ms);) {
    sample();
    pause_ms = std::min(pause_ms + pause_ms / 16, kLongestPauseMs);
  }
  sample();
}

}  // namespace
}  // namespace sadvise

int main(int argc, char** argv) {
  const auto root = argc == 4 ? sadvise::ParseNumber<pid_t>(argv[2]) : std::nullopt;
  if (!root) {
    std::fputs("sadvise-node is started by sadvise; try `sadvise run -- COMMAND`\n", stderr);
    return 2;
  }
  // Signals for the job, as from `scancel --signal`, reach us too.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  sadvise::Sample(argv[1], *root, argv[3]);
  _exit(0);  // the job's end waits for us, and need not wait for NVML's
}
