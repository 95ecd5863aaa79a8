#include "profiler/inject/gate.h"

#include <thread>

#include "profiler/format/dynamic_symbol.h"
#include "profiler/inject/process_clock.h"

namespace sadvise {
namespace {

// Far more than any hold takes, should the holder ever need a lock of a thread that it holds up.
constexpr std::uint64_t kLongestHoldNs = 10'000'000'000;
constexpr std::chrono::microseconds kPollingPause(50);

thread_local int depth = 0;  // of calls and holds

template <typename Condition>
bool HoldsBy(std::uint64_t deadline_ns, Condition condition) {
  while (!condition()) {
    if (ProcessNs() >= deadline_ns) return false;
    std::this_thread::sleep_for(kPollingPause);
  }
  return true;
}

}  // namespace

Gate::Gate(void* driver_library) {
  bound_ = Bind(driver_library, "cuDeviceGetCount", device_count_) &&
           Bind(driver_library, "cuDevicePrimaryCtxGetState", primary_state_) &&
           Bind(driver_library, "cuCtxPushCurrent_v2", push_) &&
           Bind(driver_library, "cuCtxPopCurrent_v2", pop_) &&
           Bind(driver_library, "cuEventCreate", create_event_) &&
           Bind(driver_library, "cuCtxRecordEvent", record_all_work_) &&
           Bind(driver_library, "cuEventQuery", query_event_) &&
           Bind(driver_library, "cuEventDestroy_v2", destroy_event_);
}

bool Gate::ThisThreadEntered() { return depth > 0; }

// A thread counts itself before it looks, and a holder closes before it counts: one sees the other.
void Gate::Enter() {
  if (depth++ > 0) return;
  for (++entered_; held_ && getpid() == pid_;) {
    --entered_;
    const bool released = HoldsBy(ProcessNs() + kLongestHoldNs, [this] { return !held_; });
    ++entered_;
    if (!released) return;
  }
}

bool Gate::Leave(const CallTraits& call, const Arguments& arguments, int result) {
  if (call.effect >= CallEffect::kBeginsCapture) Note(call, arguments, result);
  if (--depth > 0) return false;
  --entered_;
  return true;
}

// NOLINTBEGIN(performance-no-int-to-ptr): arguments are kept as integers
void Gate::Note(const CallTraits& call, const Arguments& arguments, int result) {
  const bool ends_in_error = result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                             result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
  if (call.effect == CallEffect::kEndsCapture && (result == CUDA_SUCCESS || ends_in_error))
    --captures_;
  if (result != CUDA_SUCCESS) return;
  if (call.effect == CallEffect::kBeginsCapture) ++captures_;
  if (call.kind != CallKind::kSetup) return;
  const std::lock_guard lock(contexts_mutex_);
  if (call.effect == CallEffect::kDestroysContext) {
    created_.erase(reinterpret_cast<CUcontext>(arguments[0]));
  } else if (call.effect == CallEffect::kCreatesContext) {
    created_.insert(*reinterpret_cast<const CUcontext*>(arguments[0]));
  } else {
    primaries_[static_cast<CUdevice>(arguments[1])] =
        *reinterpret_cast<const CUcontext*>(arguments[0]);
  }
}
// NOLINTEND(performance-no-int-to-ptr)

// Nothing if one was made behind our back.
std::optional<std::vector<CUcontext>> Gate::Contexts() {
  const std::lock_guard lock(contexts_mutex_);
  std::vector<CUcontext> contexts(created_.begin(), created_.end());
  int devices = 0;
  if (device_count_(&devices) != CUDA_SUCCESS) return std::nullopt;
  for (CUdevice device = 0; device < devices; ++device) {
    unsigned flags = 0;
    int active = 0;
    if (primary_state_(device, &flags, &active) != CUDA_SUCCESS) return std::nullopt;
    if (active == 0) continue;
    if (!primaries_.contains(device)) return std::nullopt;
    contexts.push_back(primaries_[device]);
  }
  return contexts;
}

bool Gate::BecomesIdle(CUcontext context, std::uint64_t deadline_ns) const {
  if (push_(context) != CUDA_SUCCESS) return false;
  CUevent event = nullptr;
  bool idle = false;
  if (create_event_(&event, CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS) {
    idle = record_all_work_(context, event) == CUDA_SUCCESS &&
           HoldsBy(deadline_ns, [&] { return query_event_(event) == CUDA_SUCCESS; });
    destroy_event_(event);
  }
  pop_(&context);
  return idle;
}

Gate::Outcome Gate::Hold(std::uint64_t patience_ns) {
  ++depth;
  if (captures_ != 0) return Outcome::kCapturing;
  held_ = true;
  const std::uint64_t deadline_ns = ProcessNs() + patience_ns;
  if (!bound_ || !HoldsBy(deadline_ns, [this] { return entered_ == 0; })) return Outcome::kBusy;
  if (captures_ != 0) return Outcome::kCapturing;  // to ask the driver would spoil the capture
  const auto contexts = Contexts();
  if (!contexts) return Outcome::kBusy;
  for (CUcontext context : *contexts) {
    if (!BecomesIdle(context, deadline_ns)) return Outcome::kBusy;
  }
  return Outcome::kIdle;
}

void Gate::Release() {
  held_ = false;
  --depth;
}

}  // namespace sadvise
