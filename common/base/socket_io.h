// One message each way over a stream socket, never waiting past a deadline.
#pragma once

#include <chrono>

#include "common/base/files.h"

namespace sadvise::inline base {

using Deadline = std::chrono::steady_clock::time_point;

// After a call that failed without waiting: fails too unless errno says to try again, and else
// waits for one of poll's `events`.
Result<> AwaitSocket(const Descriptor& socket, int events, Deadline deadline);

// Sends `message` and then the end of the stream. Raises no SIGPIPE.
Result<> SendAll(const Descriptor& socket, std::string_view message, Deadline deadline);

// Reads to the end of the stream.
Result<std::string> ReceiveAll(const Descriptor& socket, std::size_t max_bytes, Deadline deadline);

}  // namespace sadvise::inline base
