#include "profiler/node/host_sampler.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/base/clock.h"
#include "common/base/text.h"
#include "common/profile/summary_io.h"
#include "profiler/node/own_cost.h"

namespace sadvise::node {
namespace {

constexpr double kFirstWindowSeconds = 0.5;  // a shorter step is not worth a look
constexpr double kNewPhaseSeconds = 0.1;     // by which a new phase may overdraw the budget
constexpr double kFirstStepSeconds = 0.25;
constexpr std::uint64_t kWindowsPerWorker = 4;
constexpr int kMostPythonFailures = 2;
constexpr int kEndPatienceMs = 150;
constexpr double kLastWindowShare = 0.1;
// A longer gap means that the job was suspended, or that no process was there to watch.
constexpr double kLongestGapSeconds = 600;

// The CPU time that windows may have taken by then. A short run needs most samples for its length.
double BudgetSeconds(double seconds) {
  return 0.25 + 0.01 * std::min(seconds, 30.0) + 0.0004 * seconds;
}

// A process that ends in a window may take py-spy's samples with it, so a phase starts with a short
// one.
int WindowSeconds(double seconds, bool is_first) {
  return is_first ? 1 : static_cast<int>(std::clamp(seconds / 4, 4.0, 10.0));
}

// The window's process no longer leads the job, or has gone on to another program by exec.
bool PhaseHasEnded(const HostWindow::Plan& plan, const std::vector<const BusyProcess*>& leading) {
  const LiveProcess& watched = plan.watched.process;
  return !plan.worker && std::ranges::none_of(leading, [&](const BusyProcess* one) {
    return one->process.pid == watched.pid && one->process.program == watched.program;
  });
}

std::uint64_t Ns(double seconds) {
  return static_cast<std::uint64_t>(1e9 * std::max(seconds, 0.0));
}

}  // namespace

HostSampler::HostSampler(Installation installation, Path staging)
    : installation_(std::move(installation)),
      staging_(std::move(staging)),
      profile_{.start_unix_ns = UnixNs(), .step_seconds = kFirstStepSeconds} {}

// The injected library names its file "process.PID.START.json".
std::set<pid_t> HostSampler::CudaProcesses() const {
  std::set<pid_t> pids;
  for (const Path& file : ListFolder(staging_, kProcessFilePrefix)) {
    const std::string rest = file.filename().string().substr(kProcessFilePrefix.size());
    pids.insert(ParseNumber<pid_t>(rest.substr(0, rest.find('.'))).value_or(0));
  }
  return pids;
}

void HostSampler::Observe(double seconds, const TreeUsage& tree) {
  const double elapsed = seconds - observed_at_;
  if (elapsed < 0.04) return;  // /proc counts CPU time in steps of 10 ms
  std::map<pid_t, double> cpu_before;
  for (const BusyProcess& one : processes_) cpu_before[one.process.pid] = one.process.cpu_seconds;
  const std::set<pid_t> cuda = CudaProcesses();
  processes_.clear();
  load_ = {load_.gpu_busy_share, std::max(0.0, tree.cpu_seconds - cpu_seconds_) / elapsed};
  for (const LiveProcess& process : tree.living) {
    const double used = std::max(0.0, process.cpu_seconds - cpu_before[process.pid]);
    const auto change = used > 0 ? accounts_.Read(process.pid, used) : ThreadAccounts::Change{};
    processes_.push_back(
        {process, used / elapsed, cuda.contains(process.pid), change.busiest_helper});
    load_.queued_cores += change.queued_seconds / elapsed;
  }
  accounts_.EndRound();
  cpu_seconds_ = tree.cpu_seconds;
  ExtendSteps(seconds, tree.resident_bytes);
  observed_at_ = seconds;

  const auto leading = LeadingProcesses(processes_, leading_pid_);
  const auto was_watched = [&](const BusyProcess* one) { return one->process.pid == leading_pid_; };
  const auto same_gpu_use = [&](const HostSample& sample) {
    return (sample.load.gpu_busy_share == 0.0) == (load_.gpu_busy_share == 0.0);
  };
  const auto began_with_cuda = [&](const BusyProcess* one) {
    return was_watched(one) && one->uses_cuda && last_.cuda_pid == 0;
  };
  if (!window_ && (std::ranges::none_of(leading, was_watched) ||
                   std::ranges::any_of(leading, began_with_cuda) ||
                   std::ranges::none_of(last_.all, same_gpu_use))) {
    CoverGap(seconds);
    last_ = {};
  }
  if (leading.empty() && !window_) covered_until_ = seconds;
  if (window_ && PhaseHasEnded(window_->plan(), leading)) window_->EndEarly();
}

void HostSampler::ExtendSteps(double seconds, std::uint64_t memory_bytes) {
  std::vector<HostStep>& steps = profile_.steps;
  while (seconds >= profile_.step_seconds * kHostSteps) {
    std::vector<HostStep> halved((steps.size() + 1) / 2);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      halved[i / 2].cores += steps[i].cores / 2;
      halved[i / 2].memory_bytes = std::max(halved[i / 2].memory_bytes, steps[i].memory_bytes);
    }
    steps = std::move(halved);
    table_.HalveSteps();
    profile_.step_seconds *= 2;
  }
  const double length = profile_.step_seconds;
  steps.resize(static_cast<std::size_t>(seconds / length) + 1);
  for (auto i = static_cast<std::size_t>(observed_at_ / length); i < steps.size(); ++i) {
    const double start = static_cast<double>(i) * length;
    const double overlap = std::min(seconds, start + length) - std::max(observed_at_, start);
    steps[i].cores += load_.cores * overlap / length;
    steps[i].memory_bytes = std::max(steps[i].memory_bytes, memory_bytes);
  }
}

void HostSampler::Note(const std::string& note) {
  if (std::ranges::count(profile_.notes, note) == 0) profile_.notes.push_back(note);
}

void HostSampler::OpenWindow(double seconds) {
  const auto leading = LeadingProcesses(processes_, leading_pid_);
  if (leading.empty()) return;
  const BusyProcess* worker =
      ++windows_ % kWindowsPerWorker == 0 ? BusiestWorker(processes_) : nullptr;
  // Ranks take turns, so that a slow one is seen as soon as can be.
  const BusyProcess* next = std::ranges::min(leading, {}, [this](const BusyProcess* one) {
    return std::pair(one->process.pid <= leading_pid_, one->process.pid);
  });
  const BusyProcess& watched = worker != nullptr ? *worker : *next;
  const pid_t pid = watched.process.pid;
  if (worker == nullptr) leading_pid_ = pid;
  // The kernel logs each refusal, so we do not ask again.
  may_look_ = may_look_ && (!has_yama_ || MayLookInto(pid));
  HostWindow::Plan plan{
      .watched = watched,
      .worker = worker != nullptr,
      .start_seconds = seconds,
      .seconds = worker != nullptr ? 1 : WindowSeconds(seconds, last_.all.empty()),
      .samples_per_second = seconds < 30 ? 10 : 4,
      .may_look = may_look_};
  if (IsPython(watched.process)) {
    if (access(installation_.PythonSampler().c_str(), X_OK) != 0) {
      Note("Python lines are missing: this sadvise was built without py-spy.");
    } else if (!may_look_) {
      Note(
          "Python lines are missing: this node does not let a process read another's memory "
          "(kernel.yama.ptrace_scope).");
    } else if (python_failures_[pid] >= kMostPythonFailures) {
      Note("Python lines are missing: py-spy could not read this interpreter.");
    } else {
      plan.py_spy = installation_.PythonSampler();
    }
  }
  if (!native_ || native_->pid() != pid) native_.emplace(pid);
  window_.emplace(std::move(plan), *native_);
  next_sample_at_ = seconds;
}

void HostSampler::CloseWindow(double seconds) {
  const HostWindow::Plan plan = window_->plan();
  const pid_t pid = plan.watched.process.pid;
  const bool forbidden = window_->native_stacks_forbidden();
  auto [samples, lacks_python] = std::move(*window_).Finish();
  window_.reset();
  if (python_failures_.size() > 64) python_failures_.clear();
  python_failures_[pid] = lacks_python ? python_failures_[pid] + 1 : 0;
  // An earlier window with lines stands for this time better than one without.
  if (samples.empty() || (lacks_python && !last_.all.empty())) return;
  profile_.samples += samples.size();
  if (forbidden && plan.watched.cores > 0) {
    Note(
        "Native stacks are missing: this node does not let a user sample their own programs "
        "(kernel.perf_event_paranoid).");
  }
  Samples taken{std::move(samples),
                CudaProcesses().contains(pid) ? static_cast<std::uint32_t>(pid) : 0, plan.worker};
  if (plan.worker) {
    Record(taken, plan.start_seconds, seconds);
  } else {
    // The two windows share the gap between them by their samples. A few, as of a process that was
    // just ending, then stand for little.
    const auto earlier = static_cast<double>(last_.all.size());
    CoverGap(std::lerp(covered_until_, plan.start_seconds,
                       earlier / (earlier + static_cast<double>(taken.all.size()))));
    last_ = std::move(taken);
    CoverGap(seconds);
  }
  Write();
}

void HostSampler::CoverGap(double seconds) {
  if (last_.all.empty() || seconds <= covered_until_) return;
  Record(last_, std::max(covered_until_, seconds - kLongestGapSeconds), seconds);
  covered_until_ = seconds;
}

void HostSampler::Record(const Samples& samples, double start, double end) {
  const double each = (end - start) / static_cast<double>(samples.all.size());
  const auto step = [&](double at) {
    return std::min(static_cast<std::size_t>(at / profile_.step_seconds), kHostSteps - 1);
  };
  for (const HostSample& sample : samples.all) {
    const Load& load = sample.load;
    StackTime time{.ns = Ns(each),
                   .gpu_idle_ns = Ns(each * (1 - load.gpu_busy_share.value_or(0))),
                   .gpu_unused_ns = load.gpu_busy_share == 0.0 ? Ns(each) : 0,
                   .cpu_ns = Ns(each * load.cores),
                   .own_cpu_ns = Ns(each * load.own_cores),
                   .queued_ns = Ns(each * load.queued_cores)};
    for (std::size_t i = step(start); i <= step(start + each); ++i)
      time.steps |= std::uint64_t{1} << i;
    start += each;
    table_.Add(
        sample.frames,
        {.pid = samples.cuda_pid, .worker = samples.worker, .state = sample.state, .time = time});
  }
}

double HostSampler::Advance(double seconds) {
  if (window_ && seconds < next_sample_at_) return next_sample_at_;
  const double before = OwnCpuSeconds();
  if (window_ && window_->HasEnded(seconds)) {
    const bool new_phase =
        PhaseHasEnded(window_->plan(), LeadingProcesses(processes_, leading_pid_));
    CloseWindow(seconds);
    if (new_phase) {
      CoverGap(seconds);
      last_ = {};
    }
  }
  const double budget = BudgetSeconds(seconds) + (last_.all.empty() ? kNewPhaseSeconds : 0);
  if (!window_ && seconds >= kFirstWindowSeconds && spent_seconds_ < budget) OpenWindow(seconds);
  if (window_) {
    const auto now = std::ranges::find(processes_, native_->pid(),
                                       [](const BusyProcess& one) { return one.process.pid; });
    if (now == processes_.end()) window_->EndEarly();
    load_.own_cores = now != processes_.end() ? now->cores : 0;
    window_->Sample(seconds, load_, now != processes_.end() ? now->busiest_helper : 0);
    // At uneven times, or the samples could keep step with the job's loop.
    next_sample_at_ = seconds + std::uniform_real_distribution(0.5, 1.5)(random_) /
                                    window_->plan().samples_per_second;
  }
  spent_seconds_ += OwnCpuSeconds() - before;
  return window_ ? next_sample_at_ : std::numeric_limits<double>::infinity();
}

void HostSampler::Finish(double seconds) {
  // The job's end waits for py-spy, which a small part of a long run is not worth.
  if (window_ && (last_.all.empty() || seconds - covered_until_ > kLastWindowShare * seconds)) {
    window_->EndEarly();
    for (int ms = 0; ms < kEndPatienceMs && !window_->HasEnded(seconds); ++ms) poll(nullptr, 0, 1);
    CloseWindow(seconds);
  }
  CoverGap(seconds);
  if (seconds >= kFirstWindowSeconds) Write();
}

void HostSampler::Write() {
  HostProfile profile = profile_;
  if (!profile.steps.empty()) profile.steps.pop_back();  // it is not over
  table_.CopyTo(profile);
  static_cast<void>(WriteFile(staging_ / kHostFile, ToJson(profile)));  // the next may succeed
}

}  // namespace sadvise::node
