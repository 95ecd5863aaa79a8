// Samples what a step's threads do, from outside, and within a budget of CPU time.
//
// It watches one process at a time, in windows of a few seconds. While the budget lasts, one window
// follows another. Later there are gaps, and a window stands for the gap before it too.
// If the run or its phase ends in a gap, the last window stands for that.
#pragma once

#include <random>

#include "common/profile/stack_table.h"
#include "common/profile/staging_folder.h"
#include "profiler/node/host_window.h"
#include "profiler/node/threads.h"

namespace sadvise::node {

// All times are seconds since the sampler started.
class HostSampler {
 public:
  HostSampler(Installation installation, Path staging);

  // Takes each reading of the step's processes and GPUs.
  void Observe(double seconds, const TreeUsage& tree);
  void SetGpuBusyShare(std::optional<double> share) { load_.gpu_busy_share = share; }

  // Does what is due, and returns when to call it again.
  double Advance(double seconds);

  // Waits briefly for the open window, and writes the profile for the last time.
  void Finish(double seconds);

 private:
  struct Samples {
    std::vector<HostSample> all;
    std::uint32_t cuda_pid = 0;
    bool worker = false;
  };

  std::set<pid_t> CudaProcesses() const;
  void ExtendSteps(double seconds, std::uint64_t memory_bytes);
  void OpenWindow(double seconds);
  void CloseWindow(double seconds);
  void Record(const Samples& samples, double start, double end);
  void CoverGap(double seconds);
  void Note(const std::string& note);
  void Write();

  Installation installation_;
  Path staging_;
  HostProfile profile_;
  StackTable table_;

  double observed_at_ = 0;
  double cpu_seconds_ = 0;
  std::vector<BusyProcess> processes_;
  ThreadAccounts accounts_;
  Load load_;

  std::optional<NativeStacks> native_;
  std::optional<HostWindow> window_;
  pid_t leading_pid_ = 0;
  std::uint64_t windows_ = 0;
  Samples last_;  // of the last window on a leading process, while its phase lasts
  double covered_until_ = 0;
  double next_sample_at_ = 0;
  double spent_seconds_ = 0;  // of CPU time
  bool has_yama_ = YamaRestricts();
  bool may_look_ = true;
  std::map<pid_t, int> python_failures_;
  std::minstd_rand random_;
};

}  // namespace sadvise::node
