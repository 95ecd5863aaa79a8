// What the window logic needs of a vendor's tracing library, such as NVIDIA's CUPTI.
//
// A source is in one of three states. Detached, it costs the job nothing. Attached and enabled, it
// hands what it records to the Collector. Attached and disabled, it records nothing, but still
// slows the job a little.
//
// To add a vendor, implement this class, and report the job's calls to the WindowController and
// the Collector, as cupti/tracer.cc does. A call between windows does not come through this class
// unless a window is due to open.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/base/result.h"

namespace sadvise::inject::core {

enum class HoldResult : std::uint8_t {
  kIdle,       // no work runs on the process's GPUs, and none can start
  kBusy,       // work still runs, or the driver cannot tell
  kCapturing,  // the job is capturing a graph, which a question to the driver would spoil
};

// How a GPU looks from outside, between windows.
struct GpuReading {
  std::optional<unsigned> busy_percent;
  bool shared = false;   // other processes use the GPU
  bool in_call = false;  // a thread of the job is inside the driver
};

// One operation runs at a time, except that ReadGpu may run beside the others.
class EventSource {
 public:
  // For notes in the report.
  virtual std::string_view Name() const = 0;

  // Holds back the job's calls, and waits up to `longest_wait_ns` for its GPUs to be idle. Whatever
  // the result, ReleaseCalls must follow.
  virtual HoldResult HoldCalls(std::uint64_t longest_wait_ns) = 0;
  virtual void ReleaseCalls() = 0;
  // Whether any hold has lasted so long that the job's threads stopped waiting for its end.
  virtual bool AHoldTimedOut() const = 0;

  // These two may wait for every kernel while they block the job's calls. So they are safe only
  // before the job's first kernel, or during a hold that found the GPUs idle.
  virtual Result<> Attach() = 0;
  virtual void Detach() = 0;  // only while enabled

  // The rest never wait for a kernel.
  virtual Result<> Enable() = 0;
  virtual void Disable() = 0;  // the counting of pages goes on
  // Stops for good without detaching, and leaves the library fit for another client.
  virtual void Unsubscribe() = 0;
  // After the last Detach: lets another copy of the library start in this process.
  virtual void MakeWayForOtherCopy() = 0;

  // Calls that began earlier must be left out of the window.
  virtual void RecordCallsFrom(std::uint64_t start_ns) = 0;
  // Hand the Collector the records of finished work, or all records.
  virtual void FlushCompleted() = 0;
  virtual void FlushAll() = 0;

  // Counting the pages of managed memory that move. False if that is not possible.
  virtual bool EnablePaging() = 0;
  virtual void DisablePaging() = 0;
  virtual bool CountsPages() const = 0;

  // `device` is absent until the process has used one.
  virtual GpuReading ReadGpu(std::optional<std::uint32_t> device) = 0;

 protected:
  ~EventSource() = default;
};

}  // namespace sadvise::inject::core
