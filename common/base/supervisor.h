// The process between a Child and its helper program. A host may ignore SIGCHLD or reap every
// child, and then a helper's exit status would be lost and its pid free for another process. The
// supervisor never calls exec and has no exit signal, so only a wait with __WCLONE sees it. It
// alone waits for the helper, and it alone signals it.
#pragma once

#include <array>
#include <cstdint>

#include "common/base/child.h"

namespace sadvise::inline base {

struct HelperLaunch {
  char** arguments = nullptr;
  char** environment = nullptr;
  const Identity* user = nullptr;
  int mount_namespace = -1;
  int streams = -1;  // a socket: the helper's standard input and output
  // A socket. A byte kills the helper and its process group; the end of the stream lets it go.
  int control = -1;
};

// Sent over `control`. Of several, the first counts.
struct HelperEnd {
  enum class Kind : std::uint8_t { kEnded, kNotStarted, kNoNamespace, kNoIdentity, kNotRun };
  Kind kind = Kind::kEnded;
  int code = 0;  // a wait status if it ended, or else an errno
  std::size_t error_bytes = 0;
  std::array<char, 512> errors{};  // the end of its standard error
};

// Returns the supervisor's pid, or -1 with errno set.
pid_t StartSupervisor(const HelperLaunch& launch);

}  // namespace sadvise::inline base
