// Stands between the profiler and CUPTI on a real GPU, and writes $SADVISE_RECORDING. Name it in
// SADVISE_CUPTI: whatever it does not define is found in the CUPTI that it links.
#include <cupti.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>

#include "common/base/clock.h"
#include "common/base/dynamic_symbol.h"
#include "profiler/inject/cupti/call_catalog.h"
#include "profiler/inject/cupti/driver.h"
#include "tests/replay/recording.h"

namespace sadvise {
namespace {

std::recursive_mutex mutex;
std::FILE* file = nullptr;
CUpti_CallbackFunc on_call = nullptr;
CUpti_BuffersCallbackCompleteFunc on_buffer = nullptr;

void Write(EntryType type, std::uint64_t key, std::string_view payload,
           std::uint64_t unix_ns = UnixNs()) {
  const std::lock_guard lock(mutex);
  const EntryHead head{type, static_cast<std::uint32_t>(payload.size()), unix_ns, key};
  std::fwrite(&head, sizeof head, 1, file);
  std::fwrite(payload.data(), 1, payload.size(), file);
}

template <typename T>
std::string Bytes(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

bool IsNew(EntryType type, std::uint64_t key) {
  static auto& written = *new std::set<std::pair<EntryType, std::uint64_t>>;  // outlives exit
  const std::lock_guard lock(mutex);
  return written.emplace(type, key).second;
}

void RecordCall(void* argument, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* raw) {
  const auto& data = *static_cast<const CUpti_CallbackData*>(raw);
  const char* name = nullptr;
  cuptiGetCallbackName(domain, id, &name);
  if (IsNew(EntryType::kCallName, id)) Write(EntryType::kCallName, id, name);
  const std::uint64_t now_ns = UnixNs();
  static std::atomic<std::uint64_t> threads = 0;
  thread_local const std::uint64_t thread = threads++;
  RecordedCall call{static_cast<std::uint16_t>(data.callbackSite), -1, 0, {}, 0, thread};
  if (data.callbackSite == CUPTI_API_EXIT) {
    call.result = *static_cast<const CUresult*>(data.functionReturnValue);
    const inject::cupti::CallTraits traits = inject::cupti::TraitsOf(name);
    if (data.functionParams != nullptr) {
      std::memcpy(call.parameters.data(), data.functionParams, sizeof call.parameters);
    }
    if (traits.copy == inject::cupti::CopyForm::kUp ||
        traits.copy == inject::cupti::CopyForm::kDown) {
      call.host_parameter = traits.copy == inject::cupti::CopyForm::kUp ? 1 : 0;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      const auto* host = reinterpret_cast<const char*>(call.parameters.at(call.host_parameter));
      call.digest = std::hash<std::string_view>()({host, call.parameters[2]});
    }
    if (traits.kind == CallKind::kAllocation && IsNew(EntryType::kDevice, 0)) {
      const Device device = inject::cupti::Driver().Describe(0).value_or(Device{});
      Write(EntryType::kDevice, device.memory_bytes, Bytes(device.multiprocessors) + device.name);
    }
  }
  Write(EntryType::kCall, id, Bytes(call), now_ns);
  on_call(argument, domain, id, raw);
}

void RecordBuffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer, std::size_t size,
                  std::size_t used) {
  std::vector<CUpti_Activity*> records;
  for (CUpti_Activity* record = nullptr;
       used > 0 && cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS;) {
    records.push_back(record);
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto* start = reinterpret_cast<const char*>(records[i]);
    const auto* end = i + 1 < records.size() ? reinterpret_cast<const char*>(records[i + 1])
                                             : reinterpret_cast<const char*>(buffer) + used;
    // All the kinds that the profiler enables have their end time where a kernel has it.
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(start);
    if (kernel.kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto address = reinterpret_cast<std::uintptr_t>(kernel.name);
      if (IsNew(EntryType::kText, address)) Write(EntryType::kText, address, kernel.name);
    }
    Write(EntryType::kRecord, 0, {start, end}, kernel.end);
  }
  Write(EntryType::kBufferEnd, 0, "");
  std::fflush(file);
  on_buffer(context, stream, buffer, size, used);
}

template <typename Function>
Function* Real(const char* name, Function* /*ours*/) {
  Dl_info cupti{};
  dladdr(reinterpret_cast<void*>(&cuptiGetVersion), &cupti);
  Function* real = nullptr;
  if (!Bind(dlopen(cupti.dli_fname, RTLD_NOW), name, real)) std::abort();
  return real;
}

}  // namespace
}  // namespace sadvise

using namespace sadvise;  // NOLINT(google-build-using-namespace)

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* subscriber, CUpti_CallbackFunc callback,
                           void* userdata) {
  const char* path = std::getenv("SADVISE_RECORDING");
  file = path != nullptr ? std::fopen(path, "w") : nullptr;
  if (file == nullptr) return CUPTI_ERROR_INVALID_PARAMETER;
  std::fwrite(kRecordingHeader.data(), 1, kRecordingHeader.size(), file);
  std::uint32_t version = 0;
  cuptiGetVersion(&version);
  Write(EntryType::kStart, version, "");
  on_call = callback;
  return Real("cuptiSubscribe", cuptiSubscribe)(subscriber, RecordCall, userdata);
}

// NOLINTBEGIN(readability-identifier-naming): CUPTI's names
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
  on_buffer = funcBufferCompleted;
  return Real("cuptiActivityRegisterCallbacks", cuptiActivityRegisterCallbacks)(funcBufferRequested,
                                                                                RecordBuffer);
}
// NOLINTEND(readability-identifier-naming)
