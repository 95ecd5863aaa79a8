#include "profiler/inject/cupti/gate.h"

#include <thread>

#include "common/base/barrier.h"
#include "common/base/dynamic_symbol.h"
#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::cupti {
namespace {

constexpr std::chrono::microseconds kPollingPause(50);
constexpr std::chrono::microseconds kTimerSlack(50);  // which Linux adds to a pause

template <typename Condition>
bool WaitUntil(std::uint64_t deadline_ns, Condition condition) {
  while (!condition()) {
    if (core::ProcessNs() >= deadline_ns) return false;
    std::this_thread::sleep_for(kPollingPause);
  }
  return true;
}

}  // namespace

Gate::Gate(void* driver_library, std::chrono::microseconds longest_hold)
    : longest_hold_(longest_hold) {
  bound_ = Bind(driver_library, "cuDeviceGetCount", device_count_) &&
           Bind(driver_library, "cuDevicePrimaryCtxGetState", primary_state_) &&
           Bind(driver_library, "cuCtxPushCurrent_v2", push_) &&
           Bind(driver_library, "cuCtxPopCurrent_v2", pop_) &&
           Bind(driver_library, "cuEventCreate", create_event_) &&
           Bind(driver_library, "cuCtxRecordEvent", record_all_work_) &&
           Bind(driver_library, "cuEventQuery", query_event_) &&
           Bind(driver_library, "cuEventDestroy_v2", destroy_event_);
}

// Pauses are counted, not timed, since the whole job may be suspended amid a hold. One that lasts
// too long is ended for good, or each of this thread's calls would wait as long again.
void Gate::AwaitRelease() {
  Contained([this] {
    for (; held_ && getpid() == pid_; ++entered_) {
      --entered_;
      for (auto pauses = longest_hold_ / (kPollingPause + kTimerSlack); held_; --pauses) {
        if (pauses == 0) {
          timed_out_ = true;
          held_ = false;
        }
        std::this_thread::sleep_for(kPollingPause);
      }
    }
  });
}

// NOLINTBEGIN(performance-no-int-to-ptr): arguments are kept as integers
void Gate::TrackCapturesAndContexts(const CallTraits& call, const Arguments& arguments,
                                    int result) {
  const bool ends_in_error = result == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
                             result == CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
  if (call.effect == CallEffect::kEndsCapture && (result == CUDA_SUCCESS || ends_in_error))
    --captures_;
  if (result != CUDA_SUCCESS) return;
  if (call.effect == CallEffect::kBeginsCapture) ++captures_;
  if (call.kind != CallKind::kSetup) return;
  Contained([&] {
    const std::lock_guard lock(contexts_mutex_);
    if (call.effect == CallEffect::kDestroysContext) {
      created_.extract(reinterpret_cast<CUcontext>(arguments[0]));
    } else if (call.effect == CallEffect::kCreatesContext) {
      created_.insert(*reinterpret_cast<const CUcontext*>(arguments[0]));
    } else {
      primaries_[static_cast<CUdevice>(arguments[1])] =
          *reinterpret_cast<const CUcontext*>(arguments[0]);
    }
  });
}
// NOLINTEND(performance-no-int-to-ptr)

// Returns nothing if a context was made by a call that the hooks did not see.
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
           WaitUntil(deadline_ns, [&] { return query_event_(event) == CUDA_SUCCESS; });
    destroy_event_(event);
  }
  pop_(&context);
  return idle;
}

core::HoldResult Gate::Hold(std::uint64_t longest_wait_ns) {
  ++ThisThread().depth;
  if (captures_ != 0) return core::HoldResult::kCapturing;
  held_ = true;
  const std::uint64_t deadline_ns = core::ProcessNs() + longest_wait_ns;
  if (!bound_ || !WaitUntil(deadline_ns, [this] { return entered_ == 0; }))
    return core::HoldResult::kBusy;
  if (captures_ != 0)
    return core::HoldResult::kCapturing;  // to ask the driver would spoil the capture
  const auto contexts = Contexts();
  if (!contexts) return core::HoldResult::kBusy;
  for (CUcontext context : *contexts) {
    if (!BecomesIdle(context, deadline_ns)) return core::HoldResult::kBusy;
  }
  return core::HoldResult::kIdle;
}

void Gate::Release() {
  held_ = false;
  --ThisThread().depth;
}

}  // namespace sadvise::inject::cupti
