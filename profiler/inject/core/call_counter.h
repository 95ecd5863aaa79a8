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
    Volume& volume = copies_[reduce::IndexOfCopy(direction, bytes)];
    volume.bytes.fetch_add(bytes, std::memory_order_relaxed);
    volume.count.fetch_add(1, std::memory_order_relaxed);
  }
  // Each returns what was counted since it was last called.
  reduce::PerBin Take();
  reduce::CopiesBySize TakeCopies();

 private:
  struct Volume {
    std::atomic<std::uint64_t> count;
    std::atomic<std::uint64_t> bytes;
  };

  std::array<Volume, std::tuple_size_v<reduce::CopiesBySize>> copies_{};
  std::array<std::atomic<std::uint64_t>, reduce::bins::kCount> calls_{};
};

}  // namespace sadvise::inject::core
