// Counts the work that the job submits to its GPUs, traced or not.
#pragma once

#include <atomic>

#include "common/reduce/activity.h"

namespace sadvise::inject::core {

// Thread-safe.
class CallCounter {
 public:
  void Add(std::size_t bin) { calls_[bin].fetch_add(1, std::memory_order_relaxed); }
  void AddCopy(Direction direction, std::uint64_t bytes) {
    Volume& volume = copies_[reduce::PlaceOfCopy(direction, bytes)];
    volume.bytes.fetch_add(bytes, std::memory_order_relaxed);
    volume.count.fetch_add(1, std::memory_order_relaxed);
  }
  // Each returns what was counted since it was last called.
  reduce::Binned Take();
  reduce::Copied TakeCopies();

 private:
  struct Volume {
    std::atomic<std::uint64_t> count;
    std::atomic<std::uint64_t> bytes;
  };

  std::array<Volume, std::tuple_size_v<reduce::Copied>> copies_{};
  std::array<std::atomic<std::uint64_t>, reduce::bins::kCount> calls_{};
};

}  // namespace sadvise::inject::core
