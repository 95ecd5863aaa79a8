#include "profiler/inject/core/call_counter.h"

namespace sadvise::inject::core {

reduce::PerBin CallCounter::Take() {
  reduce::PerBin taken{};
  for (std::size_t bin = 0; bin < reduce::bins::kCount; ++bin) {
    if (calls_[bin].load(std::memory_order_relaxed) > 0) taken[bin] = calls_[bin].exchange(0);
  }
  return taken;
}

reduce::CopiesBySize CallCounter::TakeCopies() {
  reduce::CopiesBySize taken{};
  for (std::size_t place = 0; place < taken.size(); ++place) {
    Volume& volume = copies_[place];
    if (volume.count.load(std::memory_order_relaxed) > 0)
      taken[place] = {volume.count.exchange(0), volume.bytes.exchange(0), 0};
  }
  return taken;
}

}  // namespace sadvise::inject::core
