// Reads the host addresses out of copy calls, which activity records lack, to find repeats.
#pragma once

#include <mutex>

#include "common/reduce/repeat_tracker.h"
#include "profiler/inject/core/budget.h"
#include "profiler/inject/cupti/call_catalog.h"
#include "profiler/inject/cupti/driver.h"

namespace sadvise::inject::cupti {

// Thread-safe. Host memory is only hashed: no byte of it, nor a hash, is kept in a summary.
class RepeatedCopies {
 public:
  RepeatedCopies(const Driver& driver, core::Budget& budget) : driver_(driver), budget_(budget) {}

  // For a call that has returned successfully.
  void Add(const CallTraits& call, const void* parameters);

  std::vector<RepeatGroup> Groups() const;
  void Restart();

 private:
  void AddTransfer(const reduce::Transfer& transfer, bool asynchronous);
  void AddGeneric(std::uintptr_t to, std::uintptr_t from, std::uint64_t bytes, bool asynchronous);
  void AddPlanar(const CUDA_MEMCPY2D& copy, bool asynchronous);

  const Driver& driver_;
  core::Budget& budget_;
  mutable std::mutex mutex_;
  reduce::RepeatTracker tracker_;
};

}  // namespace sadvise::inject::cupti
