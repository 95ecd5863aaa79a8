// One message each way over a stream socket, never waiting past a deadline.
#pragma once

#include <chrono>

#include "profiler/format/files.h"

namespace sadvise {

using Deadline = std::chrono::steady_clock::time_point;

// Sends `message` and then the end of the stream. Raises no SIGPIPE.
Result<> SendAll(const Descriptor& socket, std::string_view message, Deadline deadline);

// Reads to the end of the stream.
Result<std::string> ReceiveAll(const Descriptor& socket, std::size_t max_bytes, Deadline deadline);

}  // namespace sadvise
