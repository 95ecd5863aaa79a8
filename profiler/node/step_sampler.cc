#include "profiler/node/step_sampler.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "common/profile/summary_io.h"
#include "common/profile/traffic_recording.h"
#include "profiler/node/cpu_affinity.h"
#include "profiler/node/host_sampler.h"
#include "profiler/node/own_cost.h"
#include "profiler/node/step_gpus.h"
#include "profiler/traffic/nic_counters.h"

namespace sadvise::node {
namespace {

constexpr int kStopPatienceMs = 150;
constexpr std::size_t kMaxPrograms = 32;
constexpr double kAffinityPeriodSeconds = 0.5;
// Of a core. It sets the pace for a step of thousands of processes.
constexpr double kMostCostShare = 0.02;
constexpr double kLongestPauseSeconds = 8;

// Quick at first, so that a short job gets readings too: 50 ms, 1 s from 15 s on, and 4 s in the
// end.
double PauseSeconds(double seconds, double last_cost_seconds) {
  const double usual = std::min(0.05 + seconds / 16, std::clamp(seconds / 120, 1.0, 4.0));
  return std::clamp(last_cost_seconds / kMostCostShare, usual, kLongestPauseSeconds);
}

bool InputEndsWithin(double seconds) {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, static_cast<int>(std::ceil(1000 * std::max(seconds, 0.0)))) > 0;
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

// When the list is full, the first seen stay.
void NotePrograms(const std::set<std::string>& running, std::vector<std::string>& programs) {
  for (const std::string& name : running) {
    const auto place = std::ranges::lower_bound(programs, name);
    if (programs.size() < kMaxPrograms && (place == programs.end() || *place != name))
      programs.insert(place, name);
  }
}

class StepSampler {
 public:
  StepSampler(const Installation& installation, const Path& staging, pid_t root)
      : staging_(staging), root_(root), host_(installation, staging) {}

  void Run(std::string_view gpu_list, Snapshots snapshots) {
    Read();  // NVML can take seconds to start
    gpus_ = OpenGpus(gpu_list);
    double due = Read();
    while (!InputEndsWithin(std::min(due, host_.Advance(Now())) - Now())) {
      if (Now() < due) continue;
      due = Read();
      snapshots.Advance(Now());
      if (due - Now() > 0.9) ReadPorts();  // an RDMA port asks its firmware
    }
    AwaitAnnouncedStop();
    Read();
    ReadPorts();
    host_.Finish(Now());
  }

 private:
  double Now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  // Returns when the next reading is due.
  double Read() {
    const double cost_before = OwnCpuSeconds();
    const TreeUsage tree = MeasureDescendants(root_);
    usage_.cpu_seconds = std::max(usage_.cpu_seconds, tree.cpu_seconds);
    usage_.peak_memory_bytes = std::max(usage_.peak_memory_bytes, tree.resident_bytes);
    NotePrograms(tree.programs, usage_.programs);
    usage_.told_to_stop = IsPending(SIGTERM);
    host_.Observe(Now(), tree);
    // NVML's calls are left out: they do not grow with the job, and its GPUs need their readings.
    const double cost = OwnCpuSeconds() - cost_before;
    if (gpus_.given > 0 && Now() >= affinity_due_) {
      gpus_.Confirm(tree.pids);
      NoteAffinities(gpus_.monitors, tree.pids, usage_.seats);
      affinity_due_ = Now() + kAffinityPeriodSeconds;
    }
    usage_.gpus.clear();
    for (GpuMonitor& gpu : gpus_.monitors) usage_.gpus.push_back(gpu.Sample());
    // Which of them are the step's may be a guess.
    for (std::size_t i = gpus_.given; i < usage_.gpus.size(); ++i) {
      double& idle = usage_.gpus.front().idle_seconds;
      idle = std::min(idle, usage_.gpus[i].idle_seconds);
    }
    usage_.gpus.resize(gpus_.given);
    host_.SetGpuBusyShare(BusiestGpuShare());
    static_cast<void>(WriteFile(staging_ / kUsageFile, ToJson(usage_)));  // the next may succeed
    return Now() + PauseSeconds(Now(), cost);
  }

  std::optional<double> BusiestGpuShare() const {
    std::optional<unsigned> percent;
    for (std::size_t i = 0; i < gpus_.given; ++i)
      percent = std::max(percent, gpus_.monitors[i].busy_percent());
    return percent ? std::optional(std::min(*percent, 100U) / 100.0) : std::nullopt;
  }

  void ReadPorts() const {
    LeaveTraffic(staging_, "nics",
                 {.nics = traffic::NicUseBetween(ports_, traffic::ReadNicCounters(), "", "")});
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const std::vector<NicUse> ports_ = traffic::ReadNicCounters();
  Path staging_;
  pid_t root_;
  NodeUsage usage_;
  StepGpus gpus_;
  HostSampler host_;
  double affinity_due_ = 0;
};

}  // namespace

void LeaveTraffic(const Path& staging, const char* name, const Traffic& traffic) {
  if (traffic.nics.empty() && traffic.notes.empty()) return;
  static_cast<void>(
      WriteFile(staging / Format("{}{}.json", kTrafficFilePrefix, name), ToJson(traffic)));
}

void SampleStep(const Installation& installation, const Path& staging, pid_t root,
                std::string_view gpu_list, SnapshotPlan snapshots) {
  StepSampler(installation, staging, root).Run(gpu_list, Snapshots(std::move(snapshots)));
}

}  // namespace sadvise::node
