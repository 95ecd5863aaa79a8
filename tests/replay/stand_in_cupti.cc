// CUPTI's interface, with the rules that the real one has been seen to keep. It aborts where the
// real one would crash.
#include <bitset>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "common/base/clock.h"
#include "tests/replay/stand_in.h"

namespace sadvise {
namespace {

struct Client {
  CUpti_CallbackFunc on_call = nullptr;
  void* argument = nullptr;
  std::bitset<2048> callbacks;
  std::bitset<CUPTI_ACTIVITY_KIND_COUNT> kinds;
  CUpti_BuffersCallbackRequestFunc lend = nullptr;
  CUpti_BuffersCallbackCompleteFunc take_back = nullptr;
  CUpti_TimestampCallbackFunc clock = nullptr;
  std::uint8_t* buffer = nullptr;
  std::size_t size = 0;
  std::size_t used = 0;
  bool was_disabled = false;
};

std::recursive_mutex mutex;
Client client;
bool torn_down = false;
bool callbacks_are_taken = false;
std::function<void()> during_change;

// The real one takes milliseconds, in which other threads go on.
void WaitForTheDevice() {
  std::unique_lock lock(mutex);
  const auto work = during_change;
  lock.unlock();
  if (work) work();
  for (int look = 0; look < 2; ++look) {
    if (TheHazards().kernel_waits || TheHazards().captures > 0) std::abort();
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

template <typename Change>
CUptiResult Locked(Change change) {
  const std::lock_guard lock(mutex);
  if (torn_down) std::abort();
  change();
  return CUPTI_SUCCESS;
}

// To whoever registered last, as the real one does.
void HandBack() {
  if (client.buffer == nullptr) return;
  client.take_back(nullptr, 0, std::exchange(client.buffer, nullptr), client.size,
                   std::exchange(client.used, 0));
}

}  // namespace

Tape& TheTape() {
  static Tape& tape = *new Tape;  // the profiler asks during exit
  return tape;
}

bool CallbacksAreTaken() {
  const std::lock_guard lock(mutex);
  return callbacks_are_taken;
}

int FreeCallbacks(std::uint32_t handle) {
  return Locked([&] {
    if (handle != 1 || client.lend != nullptr) std::abort();
    callbacks_are_taken = false;
  });
}

std::uint64_t RecordNs() {
  const std::lock_guard lock(mutex);
  return client.clock != nullptr ? client.clock() : UnixNs();
}

void WhileAttachingOrDetaching(std::function<void()> work) {
  Locked([&] { during_change = std::move(work); });
}

void TearDown() {
  Locked([] { torn_down = true; });
}

void Announce(CUpti_CallbackId callback, const CUpti_CallbackData& data) {
  Client now;
  Locked([&] { now = client; });
  if (now.on_call == nullptr || !now.callbacks[callback]) return;
  now.on_call(now.argument, CUPTI_CB_DOMAIN_DRIVER_API, callback, &data);
}

void Emit(std::string_view record) {
  const std::lock_guard lock(mutex);
  if (!client.kinds[reinterpret_cast<const CUpti_Activity*>(record.data())->kind]) return;
  if (client.used + record.size() > client.size) HandBack();
  std::size_t max_records = 0;
  if (client.buffer == nullptr) client.lend(&client.buffer, &client.size, &max_records);
  if (client.buffer == nullptr) std::abort();
  std::memcpy(client.buffer + client.used, record.data(), record.size());
  client.used += record.size();
}

}  // namespace sadvise

using namespace sadvise;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
CUptiResult cuptiGetVersion(std::uint32_t* version) {
  *version = TheTape().cupti_version;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain /*domain*/, std::uint32_t id,
                                 const char** name) {
  const auto found = TheTape().call_names.find(id);
  if (found == TheTape().call_names.end()) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = found->second.c_str();
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback,
                           void* argument) {
  WaitForTheDevice();
  const std::lock_guard lock(mutex);
  if (torn_down) std::abort();
  if (client.on_call != nullptr) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  callbacks_are_taken = true;
  client.on_call = callback;
  client.argument = argument;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle /*handle*/) {
  return Locked([] {
    client.on_call = nullptr;
    client.callbacks.reset();
  });
}

CUptiResult cuptiEnableCallback(std::uint32_t enable, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id) {
  return Locked([&] { client.callbacks[id] = enable != 0; });
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc lend,
                                           CUpti_BuffersCallbackCompleteFunc take_back) {
  return Locked([&] {
    client.lend = lend;
    client.take_back = take_back;
  });
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  return Locked([&] { client.clock = clock; });
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  return Locked([&] {
    client.kinds[kind] = true;
    client.was_disabled = false;
  });
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  return Locked([&] {
    client.kinds[kind] = false;
    client.was_disabled = true;
  });
}

CUptiResult cuptiActivityConfigureUnifiedMemoryCounter(
    CUpti_ActivityUnifiedMemoryCounterConfig* /*counters*/, std::uint32_t /*count*/) {
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(std::uint32_t /*flags*/) { return Locked(HandBack); }

CUptiResult cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t used,
                                       CUpti_Activity** record) {
  std::uint8_t* next = buffer;
  if (*record != nullptr) {
    next = reinterpret_cast<std::uint8_t*>(*record) + TheTape().record_bytes.at((*record)->kind);
  }
  if (next >= buffer + used) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, std::uint32_t /*stream*/,
                                              std::size_t* dropped) {
  *dropped = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiFinalize() {
  WaitForTheDevice();
  const std::lock_guard lock(mutex);
  if (client.was_disabled) std::abort();
  client = {};
  return CUPTI_SUCCESS;
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
