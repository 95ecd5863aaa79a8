// Decides, for each call of the job's, whether a remedy takes it or the driver.
#pragma once

#include <set>

#include "common/interpose/cuda_hooks.h"
#include "common/protocol/options.h"
#include "plugin/remedies/allocation_cache.h"
#include "plugin/remedies/call_roles.h"
#include "plugin/remedies/idle_cores.h"
#include "plugin/remedies/staged_copier.h"

namespace sadvise::remedies {

// Thread-safe. Whatever it is unsure of goes to the driver unchanged.
class Remedies {
 public:
  Remedies(const Driver& driver, const std::set<Speedup>& chosen);

  bool Needs(const CallRole& call) const;
  Status Call(const CallRole& call, interpose::DriverCall original,
              const interpose::Arguments& arguments) noexcept;

  // "COPIES BYTES REUSES", of what it has done so far.
  std::string Counts() const;

 private:
  bool Stage(const CallRole& call, const interpose::Arguments& arguments);
  void BeforeCapture();

  const Driver driver_;
  const bool stages_;
  const bool keeps_;
  AllocationCache cache_{driver_};
  std::mutex copier_mutex_;
  StagedCopier copier_{driver_};
  IdleCores idle_cores_;
  std::atomic<std::uint64_t> staged_copies_ = 0;
  std::atomic<std::uint64_t> staged_bytes_ = 0;
};

}  // namespace sadvise::remedies
