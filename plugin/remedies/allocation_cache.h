// Keeps device memory that the job frees, and hands it out again for the same size.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <set>
#include <unordered_map>

#include "plugin/remedies/driver.h"

namespace sadvise::remedies {

// Thread-safe. It holds no lock while the driver may wait for the GPU.
//
// It keeps only sizes that the job has freed and asked for again, at most kMostBlocks of them and a
// sixteenth of the GPU's memory, and only while half of that memory is free.
class AllocationCache {
 public:
  static constexpr std::size_t kMostBlocks = 64;

  explicit AllocationCache(const Driver& driver) : driver_(driver) {}

  // These two stand in for cuMemAlloc and cuMemFree. A block that is kept is first waited for, as
  // the driver would, and then zeroed, as fresh memory usually is.
  Status Allocate(Address* address, std::size_t bytes);
  Status Free(Address address);

  // Each gives blocks back to the driver, which waits for the GPU. False if there were none.
  bool Empty();
  bool Release(Address inside);

  // Another context or process could be using a block that ours frees, and we cannot wait for that.
  // So nothing is kept beside a second context, or once memory has been shared.
  void AddContext(Handle context);
  void RemoveContext(Handle context);
  void StopKeeping() { stopped_ = true; }

  // Whether the driver may be about to wait for a whole context on our behalf.
  bool IsWaiting() const { return waiting_ > 0; }
  std::size_t kept_bytes() const { return kept_bytes_; }
  std::uint64_t reuses() const { return reuses_; }

  // While it is not 0, the driver gets every call: to wait for a context would spoil a capture.
  std::atomic<int> captures = 0;

 private:
  struct Block {
    Address address = 0;
    std::size_t bytes = 0;
    Handle context = 0;
    std::uint64_t buffer_id = 0;
  };

  // A reset of the context, or a call that bypassed the hooks, may have freed it.
  bool Exists(const Block& block) const;
  std::optional<Block> TakeKept(std::size_t bytes, Handle context);
  bool Prepare(const Block& block);
  template <typename Pick>
  bool GiveBack(Pick pick);

  const Driver& driver_;
  std::mutex mutex_;
  std::unordered_map<Address, Block> in_use_;  // without a buffer id if it is not to be kept
  std::deque<Block> kept_;                     // oldest first
  std::set<std::size_t> freed_sizes_;
  std::set<Handle> contexts_;
  std::size_t most_bytes_ = 0;  // 0 while memory is short
  std::atomic<std::size_t> kept_bytes_ = 0;
  std::atomic<std::uint64_t> reuses_ = 0;
  std::atomic<int> waiting_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace sadvise::remedies
