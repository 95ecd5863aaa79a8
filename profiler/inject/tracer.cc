#include "profiler/inject/tracer.h"

#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "profiler/format/clock.h"
#include "profiler/inject/barrier.h"
#include "profiler/inject/call_site.h"
#include "profiler/inject/intercept.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kFlushPeriodNs = 500'000'000;
// A longer window may hold a warm-up or an earlier phase, and must not stand for the gap after it.
constexpr std::uint64_t kLongestSampleNs = 500'000'000;
// A job that never waits for the device is held up after a launch, while its queue runs empty.
constexpr std::uint64_t kWaitForSynchronisationNs = 40'000'000;
constexpr std::uint64_t kLongestDrainNs = 300'000'000;
constexpr std::uint64_t kWaitForOtherThreadsNs = 2'000'000;
// In multiples of a try that failed, so that trying costs little.
constexpr std::uint64_t kTimeBetweenTries = 50;
// After tries have failed for this long, and the budget is overrun, we give up on detaching.
constexpr std::uint64_t kLongestFailureNs = 5'000'000'000;
constexpr const char* kSteppedAside =
    "The job ran a profiler of its own, so sadvise stepped aside and kept what it had.";

// Zero between calls. Stale if CUPTI was detached during the last one.
thread_local std::uint64_t call_start_ns = 0;
thread_local std::uint64_t capture_start_ns = 0;  // likewise

std::uint32_t ThreadNumber() {
  static std::atomic<std::uint32_t> threads = 0;
  thread_local const std::uint32_t number = ++threads;
  return number;
}

std::uint64_t AllocatedBytes(const CallTraits& call, const void* parameters) {
  std::array<std::uint64_t, 2> first_two{};
  if (call.effect == CallEffect::kAllocates || call.effect == CallEffect::kAllocatesManaged) {
    std::memcpy(first_two.data(), parameters, sizeof first_two);
  }
  return first_two[1];
}

}  // namespace

Tracer::Tracer(TraceMode mode, bool stress)
    : start_ns_(UnixNs()), pid_(getpid()), budget_(mode, start_ns_, stress) {}

void Tracer::Note(const std::string& note) {
  const std::lock_guard lock(notes_mutex_);
  notes_.insert(note);
}

void Tracer::GoBlind(const std::string& why) {
  const std::lock_guard lock(notes_mutex_);
  notes_.insert(why);
  if (!blind_since_ns_) blind_since_ns_ = window_start_ns_ == 0 ? start_ns_ : UnixNs();
}

void Tracer::Start(void (*on_other_client)() noexcept, void (*on_exit)() noexcept) {
  const std::lock_guard lock(control_);
  on_exit_ = on_exit;
  if (CalledFromCupti()) return GoBlind(kSteppedAside);
  const auto api = LoadCupti(driver_.MajorVersion());
  if (!api) return GoBlind(api.error().message);
  session_.emplace(*api, collector_);
  if (!session_->Claim()) return GoBlind(kSteppedAside);
  if (!InterceptOtherClients(api->library, on_other_client)) {
    return GoBlind("sadvise could not watch for other profilers, so it did not trace.");
  }
  Attach();
  budget_.SpendSince(start_ns_);
}

void Tracer::Attach() {
  state_ = State::kEnded;
  if (const auto subscribed = session_->Subscribe(OnCallback, this); !subscribed) {
    return GoBlind(subscribed.error().message);
  }
  Enable();
}

void Tracer::Enable() {
  state_ = State::kEnded;
  calls_under_way_ = 0;
  open_captures_ = 0;
  attached_ns_ = UnixNs();
  const bool first = window_start_ns_ == 0;
  window_start_ns_ = first ? start_ns_ : UnixNs();
  collector_.OpenWindow(window_start_ns_);
  if (const auto enabled = session_->Enable(); !enabled) {
    session_->Unsubscribe();
    collector_.CloseWindow(UnixNs());
    return GoBlind(enabled.error().message);
  }
  if (managed_memory_) session_->EnablePaging();
  state_ = State::kAttached;
}

// Exit handlers run newest first, and CUDA and CUPTI add theirs as they go: attaching must have
// stopped before those run. No handler can be withdrawn, so ours is added again ever more rarely.
void Tracer::StayFirstAtExit() const {
  if (std::has_single_bit(detachments_.load())) std::atexit(on_exit_);
}

void Tracer::OnThreadEnd() {
  if (getpid() != pid_) return;  // a forked child may have inherited the locks held
  ending_threads_.AddThisThread();
  const std::unique_lock wait_for_what_has_begun(control_, 2s);
}

void Tracer::OnCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                        const void* data) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  Contained([&] {
    Tracer& tracer = *static_cast<Tracer*>(self);
    const auto& call = *static_cast<const CUpti_CallbackData*>(data);
    const CallTraits& traits = tracer.session_->Traits(id);
    call.callbackSite == CUPTI_API_ENTER ? tracer.OnEnter(traits) : tracer.OnExit(traits, call);
  });
}

void Tracer::OnEnter(const CallTraits& call) {
  constexpr auto kAtEnd = [](Tracer* self) { Contained([self] { self->OnThreadEnd(); }); };
  thread_local const std::unique_ptr<Tracer, decltype(kAtEnd)> until_the_thread_ends(this);
  if (call.effect == CallEffect::kBeginsCapture &&
      std::exchange(capture_start_ns, UnixNs()) < attached_ns_)
    ++open_captures_;
  if (call.effect == CallEffect::kWaitsOnHost) waits_on_host_ = true;
  if (call.effect == CallEffect::kAllocatesManaged && !managed_memory_) OnManagedMemory();
  if (call_start_ns < attached_ns_) ++calls_under_way_;
  call_start_ns = UnixNs();
}

void Tracer::OnExit(const CallTraits& call, const CUpti_CallbackData& data) {
  const std::uint64_t now_ns = UnixNs();
  const std::uint64_t start_ns = std::exchange(call_start_ns, 0);
  if (call.effect == CallEffect::kEndsCapture && std::exchange(capture_start_ns, 0) >= attached_ns_)
    --open_captures_;
  if (start_ns < attached_ns_) return;
  --calls_under_way_;
  if (!call.kind || *static_cast<const CUresult*>(data.functionReturnValue) != CUDA_SUCCESS) return;
  budget_.SpendOnCall();
  const CallEvent event{{start_ns, now_ns},
                        *call.kind,
                        ThreadNumber(),
                        AllocatedBytes(call, data.functionParams),
                        call.effect == CallEffect::kReleases};
  collector_.AddCall(event);
  sites_.Add(event);
  if (capture_start_ns < attached_ns_) copies_.Add(call, data.functionParams);
  if (now_ns < next_try_ns_ || !budget_.ShouldClose(now_ns)) return;
  if (call.Synchronises()) {
    DetachIfSafe(now_ns, kWaitForOtherThreadsNs);
  } else if (call.Launches() && budget_.ShouldClose(now_ns - kWaitForSynchronisationNs)) {
    DetachIfSafe(now_ns, kLongestDrainNs);
  }
}

// Counting pages costs every process a thread, so it waits for the first managed allocation.
void Tracer::OnManagedMemory() {
  const std::unique_lock lock(control_, 100ms);
  if (!lock || state_ != State::kAttached || managed_memory_.exchange(true)) return;
  if (!session_->EnablePaging()) Note("The movements of managed memory could not be counted.");
}

const char* Tracer::ObstacleToDetaching() const {
  if (!session_->CanDetach()) return "this CUPTI is too old to detach safely";
  if (waits_on_host_) return "the job's streams wait for the host";
  if (managed_memory_) return "the job uses managed memory";
  if (collector_.seen().several_contexts) return "the job uses several CUDA contexts";
  return nullptr;
}

const char* Tracer::ObstacleToAttaching() const {
  const Collector::Seen seen = collector_.seen();
  if (seen.collectives) return "its kernels wait for other ranks";
  if (seen.overlapping_streams && !budget_.stress()) return "its streams may wait for each other";
  if (driver_.ActivePrimaryContexts() > 1) return "it uses several GPUs";
  return nullptr;
}

bool Tracer::AwaitIdleDevice(std::uint64_t patience_ns, std::uint64_t& busy_until_ns) {
  // The first flush may be long, and gives other threads time to start more work.
  bool idle = session_->FlushCompleted() && OthersAreQuiet();
  const std::uint64_t start_ns = UnixNs();
  while (!idle) {
    if (!OthersAreQuiet()) patience_ns = std::min(patience_ns, kWaitForOtherThreadsNs);
    if (UnixNs() - start_ns >= patience_ns) return false;
    std::this_thread::sleep_for(100us);
    busy_until_ns = UnixNs();
    idle = OthersAreQuiet() && session_->FlushCompleted() && OthersAreQuiet();
  }
  return true;
}

void Tracer::DetachIfSafe(std::uint64_t called_ns, std::uint64_t patience_ns) {
  const std::unique_lock lock(control_, std::try_to_lock);
  if (!lock || state_ != State::kAttached || open_captures_ > 0 || ending_threads_.Any()) return;
  std::uint64_t now_ns = called_ns;  // while the device is at work, the job loses nothing
  const bool gives_up = called_ns > failing_since_ns_ &&
                        called_ns - failing_since_ns_ > kLongestFailureNs &&
                        budget_.Overrun(called_ns);
  const char* obstacle = ObstacleToDetaching();
  // Switching off needs no idle device: waiting only saves the records of the queued work.
  const bool switches = obstacle != nullptr || was_switched_off_ || gives_up;
  if (switches && (waits_on_host_ || failing_since_ns_ != kNever)) patience_ns = 0;
  const bool idle = OthersAreQuiet() && AwaitIdleDevice(patience_ns, now_ns);
  failing_since_ns_ = idle ? kNever : std::min(failing_since_ns_, called_ns);
  obstacle = ObstacleToDetaching();  // the records that have just come may show one
  if (obstacle == nullptr && (was_switched_off_ || (gives_up && !idle)))
    obstacle = "the GPU was seldom idle";
  if (!idle && (obstacle == nullptr || open_captures_ > 0)) {
    const std::uint64_t failed_ns = UnixNs();
    const std::uint64_t pause_ns =
        std::min((failed_ns - called_ns) * kTimeBetweenTries, kLongestFailureNs);
    if (!budget_.stress()) next_try_ns_ = failed_ns + pause_ns;
    now_ns = std::max(called_ns, failed_ns - kWaitForOtherThreadsNs);
  } else if (now_ns - window_start_ns_ > kLongestSampleNs || window_start_ns_ == start_ns_ ||
             (idle && !collector_.seen().device)) {
    collector_.CloseWindow(now_ns);
    collector_.OpenWindow(window_start_ns_ = now_ns);
  } else {
    EndWindow(now_ns, obstacle);
  }
  budget_.SpendSince(now_ns);
}

void Tracer::EndWindow(std::uint64_t now_ns, const char* obstacle) {
  if (obstacle == nullptr) {
    session_->Finalize();
  } else {
    session_->Disable();
    was_switched_off_ = true;
    Note(
        Format("Tracing overran its budget, perhaps by several per cent of the run: CUPTI could "
               "only be switched off between windows, not detached, as {}.",
               obstacle));
  }
  ++detachments_;
  StayFirstAtExit();
  collector_.CloseWindow(now_ns);
  phases_ = {};
  last_tick_ns_ = UnixNs();
  next_opening_ns_ = budget_.NextOpening(last_tick_ns_);
  state_ = obstacle == nullptr ? State::kDetached : State::kSwitchedOff;
}

void Tracer::TickBetweenWindows(std::uint64_t now_ns) {
  const auto device = collector_.seen().device;
  if (!nvml_ && device) nvml_ = NvmlDevice::Open(driver_.Uuid(*device));
  const std::optional<unsigned> busy = nvml_ ? nvml_->BusyPercent() : std::nullopt;
  bool saturated = false;
  if (busy) {
    collector_.AddUtilization(*busy, now_ns - std::min(last_tick_ns_, now_ns));
    phases_.Add(*busy, now_ns);
    saturated = *busy >= 100;
  }
  last_tick_ns_ = now_ns;

  // Never twice running, so that a job of many phases still has windows at the common moments.
  const auto new_phase_ns = phases_.NewPhase(now_ns);
  const bool early = new_phase_ns && !opened_early_ && budget_.AffordsWindowOnCredit(now_ns);
  if ((now_ns < next_opening_ns_ && !early) || ending_threads_.Any()) return;
  const bool detached = state_ == State::kDetached;
  if (const char* obstacle = busy ? ObstacleToAttaching() : "NVML cannot see its GPU";
      detached && obstacle != nullptr) {
    return GoBlind(
        Format("The rest of the run is estimated from its start: tracing could not "
               "safely resume, as {}.",
               obstacle));
  }
  if (!early && !budget_.AffordsWindow(now_ns)) {
    next_opening_ns_ = budget_.NextOpening(now_ns);
  } else if (!detached || !saturated) {  // else one kernel may have been waiting all along
    const std::uint64_t start_ns = UnixNs();
    opened_early_ = early;
    if (new_phase_ns) collector_.MarkNewPhase(*new_phase_ns);
    detached ? Attach() : Enable();
    StayFirstAtExit();
    budget_.SpendSince(start_ns);
  }
}

std::chrono::milliseconds Tracer::Tick() {
  collector_.ReduceCalls();
  const std::lock_guard lock(control_);
  const std::uint64_t now_ns = UnixNs();
  if (state_ == State::kDetached || state_ == State::kSwitchedOff) TickBetweenWindows(now_ns);
  if (state_ == State::kAttached && now_ns - last_flush_ns_ >= kFlushPeriodNs) {
    session_->FlushCompleted();
    last_flush_ns_ = now_ns;
  }
  return budget_.stress() ? 3ms : 100ms;
}

void Tracer::StepAside() {
  const std::unique_lock lock(control_, 5s);
  const State was = state_.exchange(State::kEnded);
  if (was == State::kEnded) return;
  GoBlind(kSteppedAside);
  if (lock && was != State::kDetached) {
    session_->Unsubscribe();
    collector_.CloseWindow(UnixNs());
  }
}

void Tracer::Stop() {
  const std::lock_guard lock(control_);
  if (state_.exchange(State::kEnded) == State::kAttached) session_->FlushAll();
}

ProcessSummary Tracer::Summarise() {
  ProcessSummary summary;
  summary.pid = static_cast<std::uint32_t>(getpid());
  summary.program = program_invocation_short_name;
  summary.start_unix_ns = start_ns_;
  summary.end_unix_ns = std::max(UnixNs(), start_ns_);
  collector_.Summarise(summary.end_unix_ns, summary);
  for (const DeviceGroup& used : summary.observed.devices) {
    const auto is_used = [&](const Device& device) { return device.id == used.device; };
    if (std::any_of(devices_.begin(), devices_.end(), is_used)) continue;
    if (const auto device = driver_.Describe(used.device)) devices_.push_back(*device);
  }
  summary.devices = devices_;
  if (summary.windows > 0 && !was_switched_off_ && budget_.Overrun(summary.end_unix_ns)) {
    summary.notes.emplace_back("Tracing overran its budget: it found no safe moment to stop.");
  }
  const std::lock_guard lock(notes_mutex_);
  summary.blind_ns =
      summary.end_unix_ns - std::min(blind_since_ns_.value_or(UINT64_MAX), summary.end_unix_ns);
  summary.notes.insert(summary.notes.end(), notes_.begin(), notes_.end());
  return summary;
}

}  // namespace sadvise
