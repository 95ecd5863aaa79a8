// A few seconds in which one process is sampled: its state and native stack by us, and its Python
// stack by py-spy.
#pragma once

#include "profiler/node/native_stacks.h"
#include "profiler/node/process_choice.h"
#include "profiler/node/python_stacks.h"

namespace sadvise::node {

// Of the whole step on this node, at its last reading.
struct Load {
  std::optional<double> gpu_busy_share;  // of the busiest
  double cores = 0;
  double queued_cores = 0;
  double own_cores = 0;  // of the watched process
};

struct HostSample {
  double seconds = 0;  // since the sampler started
  Load load;
  ThreadState state = ThreadState::kRunning;
  std::vector<StackFrame> frames;  // outermost first
};

class HostWindow {
 public:
  struct Plan {
    BusyProcess watched;
    bool worker = false;
    double start_seconds = 0;
    int seconds = 0;
    int samples_per_second = 0;
    bool may_look = true;  // into the process's memory
    Path py_spy;           // empty unless Python is to be read
  };

  HostWindow(Plan plan, NativeStacks& native);

  const Plan& plan() const { return plan_; }
  bool native_stacks_forbidden() const { return main_.forbidden(); }

  void Sample(double seconds, const Load& load, pid_t busiest_helper);
  void EndEarly();
  bool HasEnded(double seconds);

  struct Taken {
    std::vector<HostSample> samples;
    bool lacks_python = false;  // py-spy read nothing, or had not ended
  };
  Taken Finish() &&;

 private:
  void CollectNativeStack();

  Plan plan_;
  NativeStacks& native_;
  std::optional<PythonRecording> python_;
  ThreadSnapshots main_;
  std::optional<ThreadSnapshots> helper_;
  pid_t helper_thread_ = 0;
  ThreadSnapshots* requested_ = nullptr;  // for the last sample
  std::vector<HostSample> samples_;
  bool ending_ = false;
};

bool IsPython(const LiveProcess& process);

}  // namespace sadvise::node
