// What the host was doing in a stack, and which line of the job's own code had asked for it.
#pragma once

#include "common/profile/host_profile.h"

namespace sadvise::model {

// Where a stack's inner frames show several, the first of these counts.
enum class HostActivity : std::uint8_t {
  kLoadingData,
  kCompiling,
  kStartingUp,  // importing modules, and starting the driver
  kQueries,     // of the device's state
  kFiles,
  kRanks,  // waiting for other ranks, or talking to them
  kOptimizer,
  kOwnWork,
  kGpuWork,  // preparing it, starting it, or waiting for it
  kWaiting,  // for a child, a socket or a timer
};
constexpr auto NamesOf(HostActivity /*tag*/) {
  return Names("loading_data", "compiling", "starting_up", "device_queries", "files", "other_ranks",
               "optimizer", "own_work", "gpu_work", "waiting");
}

struct StackMeaning {
  HostActivity activity = HostActivity::kOwnWork;
  const StackFrame* blamed = nullptr;  // the owner's innermost line, or else the best name there is
  const StackFrame* called = nullptr;  // the outermost frame that shows the activity
};

// Its results point into `profile`.
class StackReader {
 public:
  // Without a GPU, what PyTorch and its like do is the job's own work.
  explicit StackReader(const HostProfile& profile, bool had_gpu = true);

  // A data loader and a compiler call back into the owner's code. There the line that called them
  // is blamed, since that is where the GPU waits.
  StackMeaning Read(const StackGroup& stack) const;

 private:
  struct FrameFacts {
    bool own = false;
    std::optional<HostActivity> activity;
  };

  const StackFrame* BestName(const StackGroup& stack) const;

  const HostProfile& profile_;
  bool had_gpu_;
  std::vector<FrameFacts> facts_;  // by frame
};

}  // namespace sadvise::model
