#include "profiler/inject/cupti/call_recorder.h"

#include <cstring>
#include <utility>

#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::cupti {
namespace {

struct Caller {
  std::uint64_t call_start_ns = 0;  // zero between calls; stale if CUPTI detached during the last
  std::uint32_t number = 0;
};
thread_local Caller caller;

std::uint32_t ThreadNumber() {
  static std::atomic<std::uint32_t> threads = 0;
  if (caller.number == 0) caller.number = ++threads;
  return caller.number;
}

std::uint64_t AllocatedBytes(const CallTraits& call, const void* parameters) {
  std::array<std::uint64_t, 2> first_two{};
  if (call.effect == CallEffect::kAllocates || call.effect == CallEffect::kAllocatesManaged) {
    std::memcpy(first_two.data(), parameters, sizeof first_two);
  }
  return first_two[1];
}

}  // namespace

std::optional<std::uint64_t> CallRecorder::OnCallback(const CallTraits& call,
                                                      const CUpti_CallbackData& data) {
  const std::uint64_t now_ns = core::ProcessNs();
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (call.Launches()) collector_.RememberBin(data.correlationId, ThisThread().bin);
    caller.call_start_ns = now_ns;
    return std::nullopt;
  }
  const std::uint64_t start_ns = std::exchange(caller.call_start_ns, 0);
  if (start_ns < since_ns_ || !call.kind ||
      *static_cast<const CUresult*>(data.functionReturnValue) != CUDA_SUCCESS) {
    return std::nullopt;
  }
  budget_.SpendOnCall();
  const reduce::CallEvent event{{start_ns, now_ns},
                                *call.kind,
                                ThreadNumber(),
                                AllocatedBytes(call, data.functionParams),
                                call.effect == CallEffect::kReleases};
  collector_.AddCall(event);
  sites_.Add(event);
  if (!ThisThread().captures) copies_.Add(call, data.functionParams);
  return now_ns;
}

}  // namespace sadvise::inject::cupti
