#include "profiler/node/host_window.h"

#include <algorithm>

#include "profiler/node/threads.h"

namespace sadvise::node {
namespace {

// py-spy counts its samples, not the time, and so ends late on a busy node.
constexpr double kOverrunSeconds = 10;
constexpr double kBusyPoolCores = 1.5;

// py-spy lists only the samples that differ from the one before. One that came just after ours says
// more about ours than the one before it.
const TimedStack& StackAt(double seconds, double period, const std::vector<TimedStack>& stacks) {
  const auto after =
      std::ranges::upper_bound(stacks, seconds + period / 2, {}, &TimedStack::seconds);
  return after == stacks.begin() ? *after : after[-1];
}

}  // namespace

bool IsPython(const LiveProcess& process) {
  return process.program.find("python") != std::string::npos;
}

HostWindow::HostWindow(Plan plan, NativeStacks& native)
    : plan_(std::move(plan)), native_(native), main_(plan_.watched.process.pid) {
  native_.ExpectNewLibraries();
  if (!plan_.py_spy.empty())
    python_.emplace(plan_.py_spy, native_.pid(), plan_.samples_per_second, plan_.seconds);
}

void HostWindow::CollectNativeStack() {
  using Detail = NativeStacks::Detail;
  const Detail detail = !IsPython(plan_.watched.process)          ? Detail::kAll
                        : plan_.watched.uses_cuda || plan_.worker ? Detail::kLibraries
                                                                  : Detail::kInnermost;
  for (ThreadSnapshots* thread : {&main_, helper_ ? &*helper_ : nullptr}) {
    const auto snapshot = thread != nullptr ? thread->Take() : std::nullopt;
    if (snapshot && thread == requested_)
      samples_.back().frames = native_.Unwind(*snapshot, detail);
  }
  requested_ = nullptr;
}

void HostWindow::Sample(double seconds, const Load& load, pid_t busiest_helper) {
  CollectNativeStack();
  if (ending_) return;
  const pid_t pid = native_.pid();
  ThreadState state = StateOfThread(pid, pid, plan_.may_look);
  if (state == ThreadState::kRunning) requested_ = &main_;
  // Some libraries compute on threads of their own while the caller sleeps. One of a pool may be
  // between two tasks, and then gives its stack when it next runs.
  if (state == ThreadState::kAsleep && busiest_helper != 0 &&
      (load.own_cores > kBusyPoolCores ||
       StateOfThread(pid, busiest_helper, false) == ThreadState::kRunning)) {
    if (std::exchange(helper_thread_, busiest_helper) != busiest_helper)
      helper_.emplace(busiest_helper);
    state = ThreadState::kRunning;
    requested_ = &helper_.value();
  }
  // Its threads may also be too short-lived to follow.
  if (state == ThreadState::kAsleep && load.own_cores > kBusyPoolCores)
    state = ThreadState::kRunning;
  samples_.push_back({seconds, load, state});
  if (requested_ != nullptr) requested_->Request();
}

void HostWindow::EndEarly() {
  if (!std::exchange(ending_, true) && python_) python_->EndSoon();
}

bool HostWindow::HasEnded(double seconds) {
  const double late = seconds - plan_.start_seconds - plan_.seconds;
  return python_ ? python_->HasEnded() || late > kOverrunSeconds : ending_ || late >= 0;
}

HostWindow::Taken HostWindow::Finish() && {
  CollectNativeStack();
  if (!python_) return {std::move(samples_)};
  const std::vector<TimedStack> stacks = python_->Stacks();
  if (stacks.empty()) return {std::move(samples_), true};
  for (HostSample& sample : samples_) {
    const std::vector<StackFrame>& outer =
        StackAt(sample.seconds - plan_.start_seconds, 1.0 / plan_.samples_per_second, stacks)
            .frames;
    sample.frames.insert(sample.frames.begin(), outer.begin(), outer.end());
  }
  return {std::move(samples_)};
}

}  // namespace sadvise::node
