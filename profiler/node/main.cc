// sadvise-node FOLDER PID GPUS: samples the descendants of PID, and the GPUs in the comma-separated
// list GPUS (or `all`), until standard input ends. It may be killed at any moment, so it rewrites
// its file in the staging folder FOLDER after every sample.
//
// sadvise-node arm FOLDER COMMAND...: prints the variables that record the job's traffic, as
// NAME=value and a NUL each. sadvise-node collect FOLDER STEP NODE: prints that traffic.
// sadvise-node layout: prints the node's cores, and the GPUs near them, as JSON.
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "common/base/clock.h"
#include "common/profile/staging_folder.h"
#include "common/profile/summary_io.h"
#include "profiler/node/cpu_affinity.h"
#include "profiler/node/hwloc_layout.h"
#include "profiler/node/step_gpus.h"
#include "profiler/traffic/collect.h"
#include "profiler/traffic/library_setup.h"
#include "profiler/traffic/nic_counters.h"

namespace sadvise::node {
namespace {

// Quick at first, so that a short job gets readings too.
constexpr int kFirstPauseMs = 50;
constexpr int kLongestPauseMs = 1000;
constexpr int kStopPatienceMs = 150;
constexpr std::size_t kMaxPrograms = 32;
constexpr std::uint64_t kAffinityPeriodNs = 500'000'000;

bool InputEndsWithin(int milliseconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, milliseconds) > 0;
}

bool IsPending(int signal) {
  sigset_t pending;
  return sigpending(&pending) == 0 && sigismember(&pending, signal) == 1;
}

// Slurm sends SIGTERM to one process after another, so a script can end of its child's death, with
// code 0, before ours has come. A cancellation sends SIGCONT to all of them first.
void AwaitAnnouncedStop() {
  if (!IsPending(SIGCONT)) return;
  for (int ms = 0; ms < kStopPatienceMs && !IsPending(SIGTERM); ++ms) poll(nullptr, 0, 1);
}

void Leave(const Path& staging, const char* name, const Traffic& traffic) {
  if (traffic.nics.empty() && traffic.notes.empty()) return;
  static_cast<void>(
      WriteFile(staging / Format("{}{}.json", kTrafficFilePrefix, name), ToJson(traffic)));
}

int Put(const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() ? 0 : 1;
}

int PrintSetup(const Path& staging, const std::vector<std::string>& command) {
  std::error_code ignored;
  const Path self = std::filesystem::read_symlink("/proc/self/exe", ignored);
  const ProfilingSetup setup =
      traffic::SetUpTrafficSources({self.parent_path().parent_path()}, staging, command, Variable);
  if (!setup.note.empty()) Leave(staging, "notes", {.notes = {setup.note}});
  std::string text;
  for (const auto& [name, value] : setup.variables) text += Format("{}={}", name, value) + '\0';
  return Put(text);
}

int PrintLayout() {
  const Result<NodeLayout> layout = ReadNodeLayout();
  if (layout) return Put(ToJson(*layout));
  std::fprintf(stderr, "%s\n", layout.error().message.c_str());
  return 1;
}

// When the list is full, the first seen stay.
void NotePrograms(const std::set<std::string>& running, std::vector<std::string>& programs) {
  for (const std::string& name : running) {
    const auto place = std::ranges::lower_bound(programs, name);
    if (programs.size() < kMaxPrograms && (place == programs.end() || *place != name))
      programs.insert(place, name);
  }
}

void Sample(const Path& staging, pid_t root, std::string_view gpu_list) {
  NodeUsage usage;
  StepGpus gpus;
  std::uint64_t affinity_due_ns = 0;
  const auto sample = [&] {
    const TreeUsage tree = MeasureDescendants(root);
    usage.cpu_seconds = std::max(usage.cpu_seconds, tree.cpu_seconds);
    usage.peak_memory_bytes = std::max(usage.peak_memory_bytes, tree.resident_bytes);
    NotePrograms(tree.programs, usage.programs);
    usage.told_to_stop = IsPending(SIGTERM);
    if (gpus.given > 0 && UnixNs() >= affinity_due_ns) {
      gpus.Confirm(tree.pids);
      NoteAffinities(gpus.monitors, tree.pids, usage.seats);
      affinity_due_ns = UnixNs() + kAffinityPeriodNs;
    }
    usage.gpus.clear();
    for (GpuMonitor& gpu : gpus.monitors) usage.gpus.push_back(gpu.Sample());
    usage.gpus.resize(gpus.given);
    static_cast<void>(WriteFile(staging / kUsageFile, ToJson(usage)));  // the next may succeed
  };
  const std::vector<NicUse> ports = traffic::ReadNicCounters();
  const auto sample_ports = [&] {
    Leave(staging, "nics",
          {.nics = traffic::NicUseBetween(ports, traffic::ReadNicCounters(), "", "")});
  };
  sample();  // NVML can take seconds to start
  gpus = OpenGpus(gpu_list);
  sample();
  for (int pause_ms = kFirstPauseMs; !InputEndsWithin(pause_ms);) {
    sample();
    if (pause_ms == kLongestPauseMs) sample_ports();  // an RDMA port asks its firmware
    pause_ms = std::min(pause_ms + pause_ms / 16, kLongestPauseMs);
  }
  AwaitAnnouncedStop();
  sample();
  sample_ports();
}

}  // namespace
}  // namespace sadvise::node

int main(int argc, char** argv) {
  // Signals for the job, as from `scancel --signal`, reach us too.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() >= 2 && words[0] == "arm")
    return sadvise::node::PrintSetup(words[1], {words.begin() + 2, words.end()});
  if (words.size() == 4 && words[0] == "collect")
    return sadvise::node::Put(
        ToJson(sadvise::traffic::CollectTraffic(words[1], words[2], words[3])));
  if (words.size() == 1 && words[0] == "layout") return sadvise::node::PrintLayout();
  const auto root = argc == 4 ? sadvise::ParseNumber<pid_t>(argv[2]) : std::nullopt;
  if (!root) {
    std::fputs("sadvise-node is started by sadvise; try `sadvise run -- COMMAND`\n", stderr);
    return 2;
  }
  sadvise::node::Sample(argv[1], *root, argv[3]);
  _exit(0);  // the job's end waits for us, and need not wait for NVML's
}
