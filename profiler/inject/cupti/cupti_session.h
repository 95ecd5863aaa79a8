// Attaches CUPTI to this process and detaches it. The caller runs one operation at a time.
//
// What CUPTI 13.0 does, as seen on an H200:
// - Subscribing and finalising wait for every kernel, and block the job's CUDA calls meanwhile.
//   Enabling, disabling and flushing do not.
// - A mere subscription costs PyTorch 3 %, and disabled kinds more. Only finalising costs nothing.
// - Disabling kernels, replaying a graph, finalising and replaying it again kills the context. So
//   we finalise with everything still enabled, or not at all.
// - To stop counting pages, or to finalise, takes up to 2 s if no page is moving.
// - Finalising leaves the driver's callbacks taken, so that no other copy of CUPTI can start. With
//   12.9 it does not.
#pragma once

#include <array>
#include <atomic>
#include <vector>

#include "profiler/inject/core/collector.h"
#include "profiler/inject/cupti/call_catalog.h"
#include "profiler/inject/cupti/cupti_api.h"

namespace sadvise::inject::cupti {

// At most one in a process: CUPTI's buffer callbacks carry no pointer of ours.
class CuptiSession {
 public:
  CuptiSession(const CuptiApi& api, core::Collector& collector);

  const CallTraits& Traits(CUpti_CallbackId call) const { return catalog_[call]; }
  bool CanDetachFromGraphs() const;
  const CuptiApi& api() const { return api_; }

  // Once, before the first attachment. False if another client takes the records.
  bool RegisterForRecords();

  // Only inside cuInit, or with the device idle and the job's calls held back.
  Result<> Subscribe(CUpti_CallbackFunc callback, void* argument);
  Result<> Enable();
  bool EnablePaging();
  void DisablePaging();
  bool counts_pages() const { return counts_pages_; }

  // Takes the buffers whose work has ended.
  void FlushCompleted();
  void FlushAll();

  // Only with the device idle and the job's calls held back.
  void Finalize();
  // Stops all but paging, without waiting for the device. Enable must come before any Finalize.
  void Disable();
  // Stops without waiting for the device, and leaves CUPTI fit for another client.
  void Unsubscribe();

 private:
  static void CUPTIAPI OnBufferRequested(std::uint8_t** buffer, std::size_t* size,
                                         std::size_t* max_records);
  static void CUPTIAPI OnBufferCompleted(CUcontext context, std::uint32_t stream,
                                         std::uint8_t* buffer, std::size_t size, std::size_t used);

  void SwitchCallbacks(bool on);
  std::uint8_t* Allocate(std::size_t bytes);
  void Release(std::uint8_t* buffer, std::size_t bytes);

  CuptiApi api_;
  core::Collector& collector_;
  std::vector<CallTraits> catalog_;  // by callback id
  CUpti_SubscriberHandle subscriber_ = nullptr;
  bool counts_pages_ = false;
  std::atomic<std::size_t> buffer_bytes_;
  std::atomic<std::uint64_t> last_request_ns_ = 0;
  // Of the largest size. The job's thread would fault in every page of a new one.
  std::array<std::atomic<std::uint8_t*>, 8> spares_{};
};

}  // namespace sadvise::inject::cupti
