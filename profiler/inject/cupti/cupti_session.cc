#include "profiler/inject/cupti/cupti_session.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "common/base/barrier.h"
#include "profiler/inject/core/process_clock.h"
#include "profiler/inject/cupti/earlier_client.h"
#include "profiler/inject/cupti/records.h"

namespace sadvise::inject::cupti {
namespace {

// On a busy device a buffer comes back only when it is full, and a kill loses what it holds. So its
// size follows the rate of records.
constexpr std::size_t kSmallestBuffer = std::size_t{2} << 10;
constexpr std::size_t kLargestBuffer = std::size_t{512} << 10;
constexpr std::uint64_t kFrequentRequestsNs = 50'000'000;
constexpr std::uint64_t kRareRequestsNs = 500'000'000;

constexpr CUpti_CallbackId kMaxCallbackId = 2048;  // CUDA 13.0 has about 800
// With 12.1, a graph faulted once CUPTI had attached and detached. PyTorch draws the line at 12.6.
constexpr std::uint32_t kCupti12Point6 = 24;

constexpr std::array kKinds{CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                            CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};

CuptiSession* the_session = nullptr;

}  // namespace

CuptiSession::CuptiSession(const CuptiApi& api, core::Collector& collector)
    : api_(api), collector_(collector), buffer_bytes_(kSmallestBuffer) {
  the_session = this;
  catalog_.resize(kMaxCallbackId);
  for (CUpti_CallbackId id = 1; id < kMaxCallbackId; ++id) {
    const char* name = nullptr;
    if (api_.callback_name(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS &&
        name != nullptr) {
      catalog_[id] = TraitsOf(name);
    }
  }
}

bool CuptiSession::CanDetachFromGraphs() const { return api_.version >= kCupti12Point6; }

bool CuptiSession::RegisterForRecords() {
  return RegisterUnlessTaken(api_, OnBufferRequested, OnBufferCompleted);
}

Result<> CuptiSession::Subscribe(CUpti_CallbackFunc callback, void* argument) {
  const CUptiResult result = api_.subscribe(&subscriber_, callback, argument);
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    return Fail("Another profiler was using CUPTI, so sadvise stepped aside.");
  }
  if (result != CUPTI_SUCCESS) {
    return Fail("CUPTI did not start (error {}); check that it is no newer than the driver.",
                static_cast<int>(result));
  }
  return {};
}

Result<> CuptiSession::Enable() {
  CUptiResult result = api_.register_buffers(OnBufferRequested, OnBufferCompleted);
  if (result == CUPTI_SUCCESS) result = api_.register_clock(core::ProcessNs);
  for (const CUpti_ActivityKind kind : kKinds) {
    if (result == CUPTI_SUCCESS) result = api_.enable(kind);
  }
  if (result != CUPTI_SUCCESS) {
    return Fail("CUPTI cannot trace this device (error {}).", static_cast<int>(result));
  }
  SwitchCallbacks(true);
  return {};
}

void CuptiSession::SwitchCallbacks(bool on) {
  for (CUpti_CallbackId id = 1; id < catalog_.size(); ++id) {
    if (catalog_[id].kind)
      api_.enable_callback(on ? 1 : 0, subscriber_, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
}

bool CuptiSession::EnablePaging() {
  if (counts_pages_) return true;
  std::vector<CUpti_ActivityUnifiedMemoryCounterConfig> counters;
  for (const auto kind : {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_HTOD,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_BYTES_TRANSFER_DTOH,
                          CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_GPU_PAGE_FAULT}) {
    counters.push_back(
        {CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES, kind, 0, 1});
  }
  counts_pages_ =
      api_.configure_paging(counters.data(), static_cast<std::uint32_t>(counters.size())) ==
          CUPTI_SUCCESS &&
      api_.enable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER) == CUPTI_SUCCESS;
  return counts_pages_;
}

void CuptiSession::DisablePaging() {
  if (std::exchange(counts_pages_, false)) api_.disable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
}

void CuptiSession::FlushCompleted() { api_.flush(0); }

void CuptiSession::FlushAll() { api_.flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }

void CuptiSession::Finalize() {
  FlushAll();
  api_.finalize();
}

void CuptiSession::Disable() {
  SwitchCallbacks(false);
  for (const CUpti_ActivityKind kind : kKinds) api_.disable(kind);
  FlushAll();
}

void CuptiSession::Unsubscribe() {
  DisablePaging();
  Disable();
  api_.unsubscribe(subscriber_);
}

std::uint8_t* CuptiSession::Allocate(std::size_t bytes) {
  for (auto& spare : spares_) {
    if (bytes != kLargestBuffer) break;
    if (std::uint8_t* buffer = spare.exchange(nullptr)) return buffer;
  }
  return static_cast<std::uint8_t*>(std::malloc(bytes));
}

void CuptiSession::Release(std::uint8_t* buffer, std::size_t bytes) {
  for (auto& spare : spares_) {
    if (bytes == kLargestBuffer && buffer != nullptr) buffer = spare.exchange(buffer);
  }
  std::free(buffer);
}

void CuptiSession::OnBufferRequested(std::uint8_t** buffer, std::size_t* size,
                                     std::size_t* max_records) {
  CuptiSession& self = *the_session;
  const std::uint64_t now_ns = core::ProcessNs();
  const std::uint64_t interval_ns = now_ns - self.last_request_ns_.exchange(now_ns);
  std::size_t bytes = self.buffer_bytes_;
  if (interval_ns < kFrequentRequestsNs) bytes *= 2;
  if (interval_ns > kRareRequestsNs) bytes /= 8;
  self.buffer_bytes_ = bytes = std::clamp(bytes, kSmallestBuffer, kLargestBuffer);
  // Never refused: that can crash CUPTI before 12.9.
  *buffer = self.Allocate(bytes);
  *size = *buffer != nullptr ? bytes : 0;
  *max_records = 0;
}

void CuptiSession::OnBufferCompleted(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                                     std::size_t size, std::size_t used) {
  CuptiSession& self = *the_session;
  Contained([&] {
    std::vector<const CUpti_Activity*> records;
    CUpti_Activity* record = nullptr;
    CUptiResult result = CUPTI_ERROR_MAX_LIMIT_REACHED;
    while (used > 0 && (result = self.api_.next_record(buffer, used, &record)) == CUPTI_SUCCESS) {
      records.push_back(record);
    }
    std::size_t dropped = 0;
    self.api_.dropped_records(context, stream, &dropped);
    if (result != CUPTI_ERROR_MAX_LIMIT_REACHED) ++dropped;  // an unreadable record ends a buffer
    self.collector_.AddRecords(CuptiRecords(records), dropped);
  });
  self.Release(buffer, size);
}

}  // namespace sadvise::inject::cupti
