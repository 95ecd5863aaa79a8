// The Unix socket between the job_submit plugin and the service.
#pragma once

#include <atomic>

#include "common/base/socket_io.h"
#include "common/protocol/messages.h"

namespace sadvise::inline protocol {

// Never waits: a full backlog is a failure.
Result<Descriptor> Connect(const Path& socket);

// Takes over the socket of a service that has died, but not of one that runs. Mode 0660.
Result<Descriptor> Listen(const Path& socket);

// Thread-safe. A hung service would cost every submission the whole deadline, so after one late
// answer the client fails at once for a hundred deadlines.
class ServiceClient {
 public:
  ServiceClient(Path socket, std::chrono::milliseconds deadline)
      : socket_(std::move(socket)), deadline_(deadline) {}

  // For a second after the service has said that there is no default, a request without our
  // options gets an empty edit unasked.
  Result<Edit> Ask(const Request& request);
  bool Resting() const { return std::chrono::steady_clock::now() < resting_until_.load(); }

 private:
  Path socket_;
  std::chrono::milliseconds deadline_;
  std::atomic<Deadline> resting_until_{};
  std::atomic<Deadline> no_default_until_{};
};

}  // namespace sadvise::inline protocol
