// What each of the driver's functions means to the remedies.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace sadvise::remedies {

enum class Role : std::uint8_t {
  kUpload,      // (device, host, bytes), and then a stream if it is asynchronous
  kDownload,    // (host, device, bytes), likewise
  kEitherCopy,  // (to, from, bytes), likewise
  kBeginsCapture,
  kEndsCapture,
  // The rest matter only to the allocation cache.
  kAllocate,
  kFree,
  kTellsFreeMemory,
  kNamesMemory,  // with an address that the driver must know to be free
  kNeedsMemory,
  kSharesMemory,
  kMakesContext,
  kDestroysContext,
};

struct CallRole {
  Role role = Role::kNeedsMemory;
  std::uint8_t addresses = 0;  // a bit for each parameter that may be one on a device
  bool has_stream = false;
  bool per_thread = false;  // its default stream is the calling thread's

  bool IsCopy() const { return role <= Role::kEitherCopy; }
};

// Nothing for a function that needs no hook.
std::optional<CallRole> RoleOf(std::string_view driver_function);

}  // namespace sadvise::remedies
