// The forms in which the Collector takes what an event source has recorded. The Collector calls
// these with its lock held, so they must not wait for the vendor's library.
#pragma once

#include <optional>

#include "common/reduce/reducer.h"

namespace sadvise::inject::core {

// What the records of a window tell beyond their events.
struct RecordFacts {
  std::uint64_t graph_kernels = 0;
  std::uint64_t migrations = 0;  // of managed memory
  std::optional<std::uint32_t> device;
  bool several_devices = false;
  // Of the last record, if it was a kernel's: the call that started it, and its time.
  std::uint32_t call = 0;
  std::uint64_t kernel_ns = 0;
};

// Records of the GPU's work, in the vendor's own format.
class RecordBatch {
 public:
  virtual std::size_t size() const = 0;
  virtual std::size_t CountPagingRecords() const = 0;
  // Adds one record to `reducer` as an event, and brings `facts` up to date.
  virtual void Reduce(std::size_t index, reduce::Reducer& reducer, RecordFacts& facts) const = 0;

 protected:
  ~RecordBatch() = default;
};

// What the source learns from the parameters and the stacks of the calls in a window.
class CallDetails {
 public:
  // Sets the repeated copies and the call sites that were seen since the last restart.
  virtual void AddTo(Trace& window) const = 0;
  virtual void Restart() = 0;

 protected:
  ~CallDetails() = default;
};

}  // namespace sadvise::inject::core
