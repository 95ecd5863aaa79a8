// A copy between the host and a device, as the call that made it shows it.
#pragma once

#include <optional>

#include "common/profile/trace.h"

namespace sadvise::reduce {

struct Transfer {
  Direction direction = Direction::kH2d;  // h2d or d2h
  std::uintptr_t host_address = 0;
  std::uint64_t bytes = 0;
};

// The costly questions about the transfer in hand, asked only when needed.
class TransferProbe {
 public:
  virtual ~TransferProbe() = default;
  // Nothing if the buffer cannot be read safely, or at an acceptable cost.
  virtual std::optional<std::uint64_t> Digest(const Transfer& transfer) = 0;
  virtual CallSite Site() = 0;
};

}  // namespace sadvise::reduce
