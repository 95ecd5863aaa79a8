#include "common/base/socket_io.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace sadvise::inline base {

Result<> AwaitSocket(const Descriptor& socket, int events, Deadline deadline) {
  if (errno != EAGAIN && errno != EINTR) return Fail("{}", LastSystemError());
  const auto left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  pollfd waiting{socket.get(), static_cast<decltype(pollfd::events)>(events), 0};
  if (left.count() <= 0 || poll(&waiting, 1, static_cast<int>(left.count())) == 0) {
    return Fail("no answer in time");
  }
  return {};
}

Result<> SendAll(const Descriptor& socket, std::string_view message, Deadline deadline) {
  while (!message.empty()) {
    const ssize_t sent =
        send(socket.get(), message.data(), message.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) {
      message.remove_prefix(static_cast<std::size_t>(sent));
    } else if (auto ready = AwaitSocket(socket, POLLOUT, deadline); !ready) {
      return ready;
    }
  }
  shutdown(socket.get(), SHUT_WR);
  return {};
}

Result<std::string> ReceiveAll(const Descriptor& socket, std::size_t max_bytes, Deadline deadline) {
  std::string message;
  std::array<char, 16384> chunk{};
  while (message.size() <= max_bytes) {
    const ssize_t count = recv(socket.get(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count == 0) return message;
    if (count > 0) {
      message.append(chunk.data(), static_cast<std::size_t>(count));
    } else if (const auto ready = AwaitSocket(socket, POLLIN, deadline); !ready) {
      return Pass(ready);
    }
  }
  return Fail("more than {} bytes came", max_bytes);
}

}  // namespace sadvise::inline base
