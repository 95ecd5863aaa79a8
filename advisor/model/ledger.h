// The copy time that remedies have not yet claimed, so that no second is saved twice.
#pragma once

#include <vector>

#include "profiler/format/machine.h"
#include "profiler/format/trace.h"

namespace sadvise {

struct CopyLoad {
  Direction direction = Direction::kH2d;
  HostMemory host_memory = HostMemory::kNone;
  std::uint32_t size_class = 0;
  double count = 0;
  double mean_bytes = 0;
  double seconds = 0;  // of wall time
};

class Ledger {
 public:
  // Shares `exposed_seconds` among the copies of `trace`, by device time plus the link's latency.
  Ledger(const Trace& trace, double exposed_seconds, const GpuProfile& gpu);

  // Takes away up to `count` copies of `bytes`, and returns their seconds.
  double Drop(Direction direction, std::uint64_t bytes, double count);

  std::vector<CopyLoad>& loads() { return loads_; }

 private:
  std::vector<CopyLoad> loads_;
};

}  // namespace sadvise
