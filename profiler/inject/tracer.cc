#include "profiler/inject/tracer.h"

#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <utility>

#include "common/base/barrier.h"
#include "profiler/inject/call_site.h"
#include "profiler/inject/intercept.h"
#include "profiler/inject/process_clock.h"

namespace sadvise::inject {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kFlushPeriodNs = 500'000'000;
// A longer window may hold an earlier phase, and must not stand for the gap after it.
constexpr std::uint64_t kLongestSampleNs = 2'000'000'000;
// After tries have failed for this long, and the budget is overrun, we give up on detaching.
constexpr std::uint64_t kLongestFailureNs = 5'000'000'000;
constexpr std::uint64_t kLongestWaitToSwitchNs = 400'000'000;
constexpr std::uint64_t kMostPagingInATick = 100;  // records, which cost 0.4 % of it
// A phase gets a window on credit once it has lasted both this time and this part of the run.
constexpr std::uint64_t kShortestPhaseNs = 350'000'000;
constexpr std::uint64_t kPartsOfTheRun = 25;
constexpr const char* kSteppedAside =
    "The job ran a profiler of its own, so sadvise stepped aside and kept what it had.";

}  // namespace

Tracer::Tracer(TraceMode mode, bool stress)
    : start_ns_(ProcessNs()), pid_(getpid()), budget_(mode, start_ns_, stress) {}

void Tracer::Note(const std::string& note) {
  const std::lock_guard lock(notes_mutex_);
  notes_.insert(note);
}

void Tracer::Start(void (*on_other_client)() noexcept, void (*on_exit)() noexcept) {
  const std::lock_guard lock(control_);
  on_exit_ = on_exit;
  if (CalledFromCupti()) return Note(kSteppedAside);
  const auto api = LoadCupti(driver_.MajorVersion());
  if (!api) return Note(api.error().message);
  session_.emplace(*api, collector_);
  if (!session_->Claim()) return Note(kSteppedAside);
  const auto cupti = LoadedModule::Holding(reinterpret_cast<Word>(api->next_record));
  if (!cupti || !HookDriver(driver_.library(), *cupti, *this) ||
      (api->jobs_library != nullptr &&
       !InterceptOtherClients(api->jobs_library, on_other_client))) {
    return Note("sadvise could not watch for other profilers, so it did not trace.");
  }
  if (!gate_.CanHold()) GiveUpHolding("the driver is older than CUDA 12.5");
  Attach();
  budget_.SpendSince(start_ns_);
}

void Tracer::Attach() {
  state_ = State::kEnded;
  if (const auto subscribed = session_->Subscribe(OnCallback, this); !subscribed) {
    return Note(subscribed.error().message);
  }
  Enable();
}

void Tracer::Enable() {
  state_ = State::kEnded;
  if (const auto enabled = session_->Enable(); !enabled) {
    session_->Unsubscribe();
    state_ = State::kFailed;
    return Note(enabled.error().message);
  }
  if (managed_memory_) session_->EnablePaging();
  window_start_ns_ = window_start_ns_ == 0 ? start_ns_ : ProcessNs();
  recorder_.Restart(window_start_ns_);
  collector_.OpenWindow(window_start_ns_);
  schedule_.Done();
  state_ = State::kAttached;
}

// Exit handlers run newest first, and CUDA and CUPTI add theirs as they go: attaching must have
// stopped before those run. No handler can be withdrawn, so ours is added again ever more rarely.
void Tracer::StayFirstAtExit() {
  if (std::has_single_bit(++changes_)) std::atexit(on_exit_);
}

void Tracer::OnThreadEnd() {
  if (getpid() != pid_) return;  // a forked child may have inherited the locks held
  ending_threads_.AddThisThread();
  const std::unique_lock wait_for_what_has_begun(control_, 2s);
}

void Tracer::WatchThreadEnd() {
  constexpr auto kAtEnd = [](Tracer* self) { Contained([self] { self->OnThreadEnd(); }); };
  thread_local const std::unique_ptr<Tracer, decltype(kAtEnd)> until_the_thread_ends(this);
}

void Tracer::BeforeCall(CallingThread& thread, const CallTraits& call,
                        const Arguments& arguments) noexcept {
  if (!std::exchange(thread.has_called, true)) Contained([this] { WatchThreadEnd(); });
  if (call.effect == CallEffect::kAllocatesManaged && !managed_memory_ && getpid() == pid_)
    Contained([this] { OnManagedMemory(); });
  if (call.effect == CallEffect::kMakesGraph && !session_->CanDetachFromGraphs()) {
    obstacle_ = "a CUPTI older than 12.6 would spoil the job's graphs";
    may_attach_ = false;
  }
  gate_.Enter(thread);
  recorder_.BeforeCall(thread, call, arguments, gate_.AnyCapture());
}

void Tracer::AfterCall(CallingThread& thread, const CallTraits& call, const Arguments& arguments,
                       int result) noexcept {
  recorder_.AfterCall(thread, call, arguments, result);
  if (gate_.Leave(thread, call, arguments, result) && schedule_.due() && result == CUDA_SUCCESS &&
      (call.GivesWork() || call.Synchronises())) {
    Contained([&] { ChangeIfSafe(call); });
  }
}

void Tracer::OnCallback(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                        const void* data) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return;
  Contained([&] {
    Tracer& tracer = *static_cast<Tracer*>(self);
    const CallTraits& call = tracer.session_->Traits(id);
    const auto end_ns =
        tracer.recorder_.OnCallback(call, *static_cast<const CUpti_CallbackData*>(data));
    if (!end_ns) return;
    if (call.GivesWork() && ThisThread().depth == 0) {
      tracer.GiveUpHolding("some of the job's calls go round sadvise");
      tracer.collector_.DistrustCounts();
    }
    if (!tracer.schedule_.due() && tracer.budget_.ShouldClose(*end_ns))
      tracer.schedule_.MakeDue(*end_ns);
  });
}

// Counting pages costs every process a thread, so it waits for the first managed allocation.
void Tracer::OnManagedMemory() {
  obstacle_ = "the job uses managed memory";
  const std::unique_lock lock(control_, 100ms);
  if (managed_memory_.exchange(true) || !lock || state_ != State::kAttached) return;
  if (!session_->EnablePaging()) Note("The movements of managed memory could not be counted.");
}

bool Tracer::NeedsHold() const {
  const State state = state_;
  return state == State::kDetached ? may_attach_.load() : state < State::kFailed && holds_help_;
}

// On the job's thread, as it returns from `call`.
void Tracer::ChangeIfSafe(const CallTraits& call) {
  const std::uint64_t called_ns = ProcessNs();
  const auto patience_ns = schedule_.PatienceNs(call.Synchronises(), called_ns);
  if (!patience_ns || !NeedsHold()) return;
  const std::unique_lock lock(control_, std::try_to_lock);
  if (!lock || !schedule_.due() || ending_threads_.Any()) return;
  constexpr auto kRelease = [](Gate* gate) { gate->Release(); };
  const std::unique_ptr<Gate, decltype(kRelease)> release(&gate_);
  const Gate::Outcome outcome = gate_.Hold(*patience_ns);
  const std::uint64_t now_ns = ProcessNs();  // while the device is at work, the job loses nothing
  if (outcome == Gate::Outcome::kCapturing || !NeedsHold()) return;
  if (outcome == Gate::Outcome::kBusy) return schedule_.Failed(*patience_ns, now_ns);
  state_ == State::kAttached ? EndWindow(now_ns) : BeginWindow();
  budget_.SpendSince(now_ns);
}

void Tracer::BeginWindow() {
  if (state_ == State::kDetached) {
    Attach();
  } else {
    session_->FlushAll();  // of the pages that were counted in the gap
    Enable();
  }
  StayFirstAtExit();
}

// Unless there is an obstacle to detaching, only while the gate holds an idle job.
void Tracer::EndWindow(std::uint64_t now_ns) {
  session_->FlushCompleted();
  // The first window holds the job's warm-up. Like a long one, it is followed by a short one.
  if (window_start_ns_ == start_ns_ || now_ns - window_start_ns_ > kLongestSampleNs) {
    collector_.CloseWindow(now_ns);
    collector_.OpenWindow(window_start_ns_ = now_ns);
    return schedule_.Done();
  }
  collector_.StopCountingForWindow();
  const char* obstacle = obstacle_;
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
  StayFirstAtExit();
  collector_.CloseWindow(now_ns);
  next_opening_ns_ = budget_.NextOpening(now_ns);
  schedule_.Done();
  state_ = obstacle == nullptr ? State::kDetached : State::kSwitchedOff;
}

void Tracer::PlanWindow(std::uint64_t now_ns) {
  const std::uint64_t least_ns = std::max(kShortestPhaseNs, (now_ns - start_ns_) / kPartsOfTheRun);
  bool opens = collector_.PhaseNeedsWindow(least_ns) && budget_.AffordsWindowOnCredit(now_ns);
  if (now_ns >= next_opening_ns_) {
    opens |= budget_.AffordsWindow(now_ns);
    next_opening_ns_ = budget_.NextOpening(now_ns);
  }
  if (opens && (state_ == State::kSwitchedOff || may_attach_)) schedule_.MakeDue(now_ns);
}

// Switching is safe at any moment. An idle one is only better: no kernel then straddles the edge.
void Tracer::SwitchIfOverdue(std::uint64_t now_ns) {
  const std::uint64_t overdue_ns = schedule_.OverdueNs(now_ns);
  if (state_ == State::kAttached && obstacle_ == nullptr && overdue_ns > kLongestFailureNs &&
      budget_.Overrun(now_ns)) {
    GiveUpHolding("the GPU was never idle");
  }
  if (state_ == State::kDetached || obstacle_ == nullptr || !schedule_.due() ||
      (holds_help_ && overdue_ns < kLongestWaitToSwitchNs)) {
    return;
  }
  state_ == State::kAttached ? EndWindow(now_ns) : BeginWindow();
}

void Tracer::GiveUpHolding(const char* why) {
  holds_help_ = false;
  obstacle_ = why;
}

// Counting pages costs nothing while none moves, and to stop it then would take seconds.
void Tracer::StopCostlyPaging() {
  if (!session_->counts_pages()) return;
  session_->FlushCompleted();
  if (collector_.TakeUnwantedPaging() > kMostPagingInATick) session_->DisablePaging();
}

std::chrono::milliseconds Tracer::Tick() {
  collector_.ReduceCalls();
  if (state_ != State::kAttached) {
    Collector::Reading reading = device_watch_.Read(driver_, collector_.device());
    reading.in_call = gate_.AnyThreadEntered();
    collector_.AddReading(reading, ProcessNs());
  }
  const std::lock_guard lock(control_);
  const std::uint64_t now_ns = ProcessNs();
  if (state_ == State::kSwitchedOff) StopCostlyPaging();
  if (state_ == State::kDetached || state_ == State::kSwitchedOff) PlanWindow(now_ns);
  if (state_ < State::kFailed && !ending_threads_.Any()) SwitchIfOverdue(ProcessNs());
  if (state_ == State::kAttached && now_ns - last_flush_ns_ >= kFlushPeriodNs) {
    session_->FlushCompleted();
    last_flush_ns_ = now_ns;
  }
  return budget_.stress() ? 3ms : 100ms;
}

void Tracer::OnOtherClient() { StepAside(session_->api().jobs_library == session_->api().library); }

void Tracer::BeforeTool() noexcept {
  if (getpid() == pid_) Contained([this] { StepAside(false); });
}

// Another CUPTI cannot start until ours has detached. It is about to wait for the device with the
// job's calls held up, as all do, so detaching first brings no risk that the job was not taking.
void Tracer::StepAside(bool shares_our_cupti) {
  const std::unique_lock lock(control_, 5s);
  const State was = state_.exchange(State::kEnded);
  if (was == State::kEnded) return;
  Note(kSteppedAside);
  schedule_.Done();
  if (!lock) return;
  if (shares_our_cupti) {
    if (was == State::kAttached || was == State::kSwitchedOff) session_->Unsubscribe();
  } else {
    gate_.Hold(HoldSchedule::kLongestDrainNs);
    if (was == State::kSwitchedOff) static_cast<void>(session_->Enable());
    if (was != State::kDetached) session_->Finalize();
    FreeDriverCallbacks();
    gate_.Release();
  }
  collector_.CloseWindow(ProcessNs());
}

void Tracer::Stop() {
  const std::lock_guard lock(control_);
  if (state_.exchange(State::kEnded) == State::kAttached) session_->FlushAll();
  collector_.EndStep(ProcessNs());
}

ProcessSummary Tracer::Summarise() {
  ProcessSummary summary;
  summary.pid = static_cast<std::uint32_t>(getpid());
  summary.program = program_invocation_short_name;
  summary.start_unix_ns = start_ns_;
  summary.end_unix_ns = ProcessNs();
  collector_.Summarise(summary.end_unix_ns, summary);
  if (summary.windows == 0) summary.blind_ns = summary.end_unix_ns - start_ns_;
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
  summary.notes.insert(summary.notes.end(), notes_.begin(), notes_.end());
  return summary;
}

}  // namespace sadvise::inject
